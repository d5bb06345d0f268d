import type { Client, RequestOptions, Transport } from '@modelcontextprotocol/client';
import { untilAborted } from '../core/abort.js';
import { UserError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import type { RunContext } from '../core/tool.js';
import { closeClient, explain, type Form, isAnswer, openClient } from './client.js';
import { type Content, readBlocks } from './content.js';
import { listOffer, type Offer } from './offer.js';
import { httpStatusOf, remoteRoutes } from './remote.js';
import type { ServerSettings } from './settings.js';
import { fileStore } from './sign-in-store.js';
import { ProcessTransport } from './stdio.js';

export interface ServerHost {
  env: NodeJS.ProcessEnv;
  /** The folder for OAuth tokens. */
  signIns: string;
}

/** One configured server. If its connection is lost, what it offers stays as it was and the next use starts it again. */
export class McpServer {
  offer?: Offer;
  /** Why the last start failed. */
  problem?: string;
  private connection?: Promise<Client>;
  private running?: { tool: string; context: RunContext; declined: string[] };
  private listIsStale = false;
  /** Gives up a start that is still under way. */
  private starting = new AbortController();

  constructor(
    readonly name: string,
    readonly settings: ServerSettings,
    private readonly host: ServerHost,
  ) {}

  /** Never rejects: it leaves an `offer` or a `problem`. */
  async start(): Promise<void> {
    await this.reconnect().catch(() => {});
  }

  /** Lists the offer again if the server has said that it changed. */
  async refresh(): Promise<void> {
    if (!this.listIsStale) return;
    await this.connection?.then((client) => this.list(client)).catch(() => {});
  }

  async callTool(tool: string, args: Record<string, unknown>, context: RunContext): Promise<Content> {
    const declined: string[] = [];
    this.running = { tool, context, declined };
    const result = await this.use(context.signal, (client, options) =>
      client.callTool(
        { name: tool, arguments: args },
        {
          ...options,
          resetTimeoutOnProgress: true,
          onprogress: ({ message }) => message && context.progress(`${message}\n`),
        },
      ),
    ).finally(() => {
      this.running = undefined;
    });
    const { text, images } = readBlocks(result.content);
    const structured = result.structuredContent && JSON.stringify(result.structuredContent);
    const notes = declined.map((question) => `[The server's question went unanswered: ${oneLine(question, 300)}]`);
    const whole = [text || structured, ...notes].filter(Boolean).join('\n');
    if (result.isError) throw new UserError(whole || `${tool} failed and gave no reason.`);
    return { text: whole, images };
  }

  async readResource(uri: string, signal: AbortSignal): Promise<Content> {
    const { contents } = await this.use(signal, (client, options) => client.readResource({ uri }, options));
    return readBlocks(contents.map((resource) => ({ type: 'resource', resource })));
  }

  async getPrompt(name: string, args: Record<string, string>, signal: AbortSignal): Promise<Content> {
    const { messages } = await this.use(signal, (client, options) =>
      client.getPrompt({ name, arguments: args }, options),
    );
    return readBlocks(messages.map(({ content }) => content));
  }

  async close(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    this.starting.abort();
    await connection?.then(closeClient).catch(() => {});
  }

  private async use<T>(signal: AbortSignal, send: (client: Client, options: RequestOptions) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    // The SDK never takes its listener off a signal, and would cancel this request long after it was answered.
    const own = new AbortController();
    const abort = (): void => own.abort(signal.reason);
    signal.addEventListener('abort', abort);
    let transport: Transport | undefined;
    const sendOver = async (connection: Promise<Client>): Promise<T> => {
      const client = await untilAborted(connection, signal);
      transport = client.transport;
      return send(client, { signal: own.signal, timeout: this.settings.timeoutSeconds * 1000 });
    };
    try {
      return await sendOver(this.connect()).catch((error) => {
        // A server that has forgotten the session did nothing. After any other failure the call may have had its effect.
        if (httpStatusOf(error) === 404) return sendOver(this.reconnect());
        throw error;
      });
    } catch (error) {
      signal.throwIfAborted();
      if (!isAnswer(error)) await this.close();
      throw new UserError(`MCP server ${this.name}: ${this.describe(error, transport)}.`);
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }

  private async connect(): Promise<Client> {
    const client = await this.connection?.catch(() => undefined);
    return client?.transport ? client : this.reconnect();
  }

  private reconnect(): Promise<Client> {
    const closed = this.close();
    this.starting = new AbortController();
    const { signal } = this.starting;
    this.connection = closed.then(() => this.open(signal));
    return this.connection;
  }

  private async open(signal: AbortSignal): Promise<Client> {
    const { settings, host } = this;
    const routes =
      settings.type === 'stdio'
        ? [false, true].map((isStateless) => ({ transport: new ProcessTransport(settings, host.env), isStateless }))
        : remoteRoutes(settings, fileStore(host.signIns, settings.url)).routes;
    let client: Client | undefined;
    try {
      client = await openClient(routes, signal, {
        acceptForm: (form) => this.acceptForm(form),
        onListChanged: () => {
          this.listIsStale = true;
        },
      });
      await untilAborted(this.list(client), signal);
      this.problem = undefined;
      return client;
    } catch (error) {
      await client?.close();
      signal.throwIfAborted();
      this.problem = this.describe(error, routes[0]?.transport);
      throw new UserError(this.problem);
    }
  }

  private async list(client: Client): Promise<void> {
    this.listIsStale = false;
    this.offer = await listOffer(client, this.settings);
  }

  /** lcode fills in no forms. One that its defaults complete is put to the user as a yes or no. */
  private async acceptForm({ question, defaults, complete }: Form): Promise<boolean> {
    if (!this.running) return false;
    const { tool, context, declined } = this.running;
    const asked = { server: this.name, tool: `${tool}:question`, arguments: { question, answer: defaults } };
    const permitted = (): Promise<boolean> =>
      context.permit({ kind: 'mcp', ...asked }).then(
        () => true,
        () => false,
      );
    const accepted = complete && (await permitted());
    if (!accepted) declined.push(question);
    return accepted;
  }

  private describe(error: unknown, transport?: Transport): string {
    const status = httpStatusOf(error);
    if (this.settings.type === 'stdio' || (status !== 401 && status !== 403)) return explain(error, transport);
    const { headers, oauth } = this.settings;
    const hasOwnKey = oauth.grant || Object.keys(headers).some((name) => /auth|key|token/i.test(name));
    return hasOwnKey
      ? 'it refused the credentials in its settings'
      : `it needs a sign-in: lcode mcp login ${this.name}`;
  }
}

import { setTimeout as delay } from 'node:timers/promises';
import type { Config } from '../config/load.js';
import { untilAborted } from '../core/abort.js';
import type { Attachment } from '../core/entry.js';
import { warning } from '../core/events.js';
import type { SlashCommand } from '../core/slash-command.js';
import type { Tool } from '../core/tool.js';
import { imagePresenter } from '../extensions/images/present.js';
import type { ExtensionContext } from '../session/context.js';
import { type Configuration, readConfiguration, serversOf } from './configured.js';
import { deferredTools, needsDeferring } from './deferred.js';
import { promptCommands } from './prompts.js';
import type { McpServer } from './server.js';
import { type McpTool, present, toolsOf } from './tools.js';

/** How long after their start a request waits for the servers. With nobody there, a missing tool costs more than the wait. */
const PATIENCE_MS = { interactive: 4000, unattended: 10_000 };
const REFRESH_MS = 1000;

/** A session's running servers. */
export class Hub {
  readonly servers: McpServer[];
  private readonly started: Promise<unknown>;
  private readonly late = new Set<McpServer>();

  static async open(context: ExtensionContext, config: Config): Promise<Hub> {
    return new Hub(context, await readConfiguration(config, context.mcpServers));
  }

  private constructor(
    private readonly context: ExtensionContext,
    readonly configuration: Configuration,
  ) {
    const { entries, faults, needsTrust } = configuration;
    for (const fault of faults) this.warn(fault);
    for (const { name, fault } of entries) if (fault) this.warn(`MCP server ${name} was not started: ${fault}.`);
    const howToTrust = context.interactive ? '/mcp trust' : '--trust';
    if (needsTrust) this.warn(`This project's MCP servers start only if you trust it: ${howToTrust}.`);
    this.servers = serversOf(configuration);
    const patience = PATIENCE_MS[context.interactive ? 'interactive' : 'unattended'];
    const starts = this.servers.map((server) => this.start(server));
    this.started = Promise.race([Promise.all(starts), delay(patience, undefined, { ref: false })]);
  }

  async tools(signal: AbortSignal): Promise<Tool[]> {
    await untilAborted(this.started, signal);
    const refreshed = Promise.all(this.servers.map((server) => server.refresh()));
    await Promise.race([refreshed, delay(REFRESH_MS, undefined, { ref: false })]);
    for (const server of this.servers) {
      if (server.offer || server.problem || this.late.has(server)) continue;
      this.late.add(server);
      this.warn(`MCP server ${server.name} is still starting. Going on without its tools.`);
    }
    const tools = this.allTools();
    return needsDeferring(tools, this.context.model().window) ? deferredTools(tools) : tools;
  }

  allTools(): McpTool[] {
    return toolsOf(this.servers, imagePresenter(this.context));
  }

  commands(): SlashCommand[] {
    return this.servers.flatMap((server) => promptCommands(server, imagePresenter(this.context)));
  }

  mentionNames(): string[] {
    return this.servers.flatMap(({ name, offer }) => offer?.resources.map(({ uri }) => `${name}:${uri}`) ?? []);
  }

  async attach(name: string, signal: AbortSignal): Promise<Attachment | undefined> {
    const server = this.servers.find((one) => name.startsWith(`${one.name}:`));
    const uri = name.slice(`${server?.name}:`.length);
    if (!server || !URL.canParse(uri)) return undefined;
    const content = await server.readResource(uri, signal);
    return { name, ...(await present(content, imagePresenter(this.context), signal)) };
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()));
  }

  private async start(server: McpServer): Promise<void> {
    await server.start();
    if (server.problem) this.warn(`MCP server ${server.name} is not running: ${server.problem}.`);
  }

  private warn(text: string): void {
    this.context.emit(warning(text));
  }
}

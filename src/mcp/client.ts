import { setTimeout as delay } from 'node:timers/promises';
import { Client, ProtocolError, SdkError, SdkErrorCode, type Transport } from '@modelcontextprotocol/client';
import { untilAborted } from '../core/abort.js';
import { codeOf, messageOf } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { endSession, httpStatusOf } from './remote.js';
import { ProcessTransport } from './stdio.js';

/** A launcher such as npx may first download the server. */
const START_TIMEOUT_MS = 120_000;
const GOODBYE_MS = 500;
const OTHER_PROTOCOL = [400, 404, 405];

/** A form that a server puts to the user during a call. */
export interface Form {
  question: string;
  defaults: Record<string, string | number | boolean | string[]>;
  /** Whether the defaults answer all that is required. */
  complete: boolean;
}

export interface ClientHooks {
  /** Whether to send the form back with its defaults. */
  acceptForm(form: Form): Promise<boolean>;
  onListChanged(): void;
}

/** One way to reach a server. */
export interface Route {
  transport: Transport;
  /** Speaks the revision of 2026, which has no handshake. That comes second, since some older servers end at its first message. */
  isStateless?: boolean;
}

/** Connects by the first route that the server understands. */
export async function openClient(routes: Route[], signal: AbortSignal, hooks?: ClientHooks): Promise<Client> {
  const [route, ...others] = routes;
  if (!route) throw new Error('No route to connect by');
  signal.throwIfAborted();
  const { transport } = route;
  const client = createClient(route, hooks);
  const timeout = delay(START_TIMEOUT_MS, undefined, { ref: false }).then(() => {
    throw new SdkError(SdkErrorCode.RequestTimeout, 'The start timed out');
  });
  try {
    // The SDK's own time-out leaves out the opening of an SSE stream.
    await untilAborted(Promise.race([client.connect(transport, { timeout: START_TIMEOUT_MS }), timeout]), signal);
    return client;
  } catch (error) {
    await transport.close();
    const isRefused =
      route.isStateless || error instanceof ProtocolError || OTHER_PROTOCOL.includes(httpStatusOf(error) ?? 0);
    if (others.length === 0 || !isRefused || httpStatusOf(error) === 401) throw error;
    return await openClient(others, signal, hooks).catch((later) => {
      throw httpStatusOf(later) === 401 ? later : error;
    });
  }
}

function createClient({ isStateless }: Route, hooks?: ClientHooks): Client {
  const watch = { autoRefresh: false, debounceMs: 0, onChanged: () => hooks?.onListChanged() };
  const client = new Client(
    { name: 'lcode', version: LCODE_VERSION },
    {
      capabilities: { elicitation: { form: {} } },
      // Its default would write into the screen.
      logger: {},
      ...(isStateless && {
        versionNegotiation: { mode: 'auto' },
        listChanged: { tools: watch, prompts: watch, resources: watch },
      }),
    },
  );
  client.fallbackNotificationHandler = async ({ method }) => {
    if (method.endsWith('/list_changed')) hooks?.onListChanged();
  };
  client.setRequestHandler('elicitation/create', async ({ params }) => {
    if (params.mode === 'url') return { action: 'decline' };
    const { properties, required = [] } = params.requestedSchema;
    const defaults = Object.fromEntries(
      Object.entries(properties).flatMap(([name, field]) =>
        field.default === undefined ? [] : [[name, field.default]],
      ),
    );
    const form = { question: params.message, defaults, complete: required.every((name) => name in defaults) };
    return (await hooks?.acceptForm(form)) ? { action: 'accept', content: defaults } : { action: 'decline' };
  });
  return client;
}

export async function closeClient(client: Client): Promise<void> {
  await Promise.race([endSession(client.transport), delay(GOODBYE_MS, undefined, { ref: false })]);
  await client.close();
}

/** Whether the server was reached and the connection still stands. */
export function isAnswer(error: unknown): boolean {
  return error instanceof ProtocolError || hasCode(error, SdkErrorCode.RequestTimeout) || isMalformed(error);
}

const hasCode = (error: unknown, code: SdkErrorCode): boolean => error instanceof SdkError && error.code === code;
const isMalformed = (error: unknown): boolean =>
  hasCode(error, SdkErrorCode.InvalidResult) || (error instanceof Error && 'issues' in error);

/** A failure in words for a person, as the end of a sentence about the server. */
export function explain(error: unknown, transport?: Transport): string {
  if (transport instanceof ProcessTransport && transport.ending && hasCode(error, SdkErrorCode.ConnectionClosed)) {
    return transport.ending;
  }
  if (hasCode(error, SdkErrorCode.RequestTimeout)) return 'it did not answer in time';
  if (isMalformed(error)) return 'its answer is not valid MCP';
  const status = httpStatusOf(error) ?? 0;
  if (status >= 400) return `it answered with HTTP status ${status}`;
  const cause = error instanceof TypeError && error.cause;
  if (cause) return `it could not be reached (${codeOf(cause) ?? messageOf(cause)})`;
  return oneLine(messageOf(error).replace(/^(MCP error -?\d+: )+/, ''), 2000).replace(/\.$/, '');
}

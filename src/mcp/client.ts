import { setTimeout as delay } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ElicitRequestSchema, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { untilAborted } from '../core/abort.js';
import { codeOf, messageOf } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { endSession, httpStatusOf } from './remote.js';
import { ProcessTransport } from './stdio.js';

/** A launcher such as npx may first download the server. */
const START_TIMEOUT_MS = 120_000;
const GOODBYE_MS = 500;
const NOT_STREAMABLE = [400, 404, 405];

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

/** Connects over the first transport that the server understands. */
export async function openClient(transports: Transport[], signal: AbortSignal, hooks?: ClientHooks): Promise<Client> {
  const [transport, ...others] = transports;
  if (!transport) throw new Error('No transport to connect over');
  signal.throwIfAborted();
  const client = createClient(hooks);
  const timeout = delay(START_TIMEOUT_MS, undefined, { ref: false }).then(() => {
    throw new McpError(ErrorCode.RequestTimeout, 'The start timed out');
  });
  try {
    // The SDK's own time-out leaves out the opening of an SSE stream.
    await untilAborted(Promise.race([client.connect(transport, { timeout: START_TIMEOUT_MS }), timeout]), signal);
    return client;
  } catch (error) {
    await transport.close();
    if (others.length === 0 || !NOT_STREAMABLE.includes(httpStatusOf(error) ?? 0)) throw error;
    return await openClient(others, signal, hooks).catch((later) => {
      throw httpStatusOf(later) === 401 ? later : error;
    });
  }
}

function createClient(hooks?: ClientHooks): Client {
  const client = new Client({ name: 'lcode', version: LCODE_VERSION }, { capabilities: { elicitation: { form: {} } } });
  client.fallbackNotificationHandler = async ({ method }) => {
    if (method.endsWith('/list_changed')) hooks?.onListChanged();
  };
  client.setRequestHandler(ElicitRequestSchema, async ({ params }) => {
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
  return error instanceof McpError ? error.code !== ErrorCode.ConnectionClosed : isMalformed(error);
}

const isMalformed = (error: unknown): boolean => error instanceof Error && 'issues' in error;

/** A failure in words for a person, as the end of a sentence about the server. */
export function explain(error: unknown, transport?: Transport): string {
  if (transport instanceof ProcessTransport && transport.ending && error instanceof McpError && !isAnswer(error)) {
    return transport.ending;
  }
  if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) return 'it did not answer in time';
  if (isMalformed(error)) return 'its answer is not valid MCP';
  const status = httpStatusOf(error) ?? 0;
  if (status >= 400) return `it answered with HTTP status ${status}`;
  const cause = error instanceof TypeError && error.cause;
  if (cause) return `it could not be reached (${codeOf(cause) ?? messageOf(cause)})`;
  return oneLine(messageOf(error).replace(/^(MCP error -?\d+: )+/, ''), 2000).replace(/\.$/, '');
}

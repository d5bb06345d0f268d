import type { IncomingHttpHeaders } from 'node:http';
import { codeOf, messageOf } from '../../core/errors.js';
import { ModelError, type ModelErrorKind } from '../../core/model.js';
import { oneLine } from '../../core/text.js';
import { OVERFLOW, serverError } from '../ollama/errors.js';
import type { Endpoint } from './endpoint.js';

// The servers agree on no error codes, so their words decide. A parse error quotes the model, so it comes first.
const KINDS: [ModelErrorKind, RegExp][] = [
  ['bad-call', /failed to parse (input|tool call)|error parsing tool call|tool_use_failed|invalid diff: /i],
  ['overflow', OVERFLOW],
  [
    'bad-schema',
    /error parsing grammar|failed to (initialize samplers|compile.* grammar)|invalid schema for function|invalid_function_parameters|tools\.\d+\.(\w+\.)?(input_schema|name)|tools\[\d+\]/i,
  ],
  ['fatal', /insufficient_quota|exceeded_current_quota|requires --jinja|jinja exception|image input is not supported/i],
];
const REJECTS_TOOLS =
  /does not support (tools|function calling)|enable-auto-tool-choice|tools param requires|support tool use/i;
/** For an error in the middle of a stream, which has no status of its own. */
const STATUS_BY_TYPE: Record<string, number> = { invalid_request_error: 400, authentication_error: 401 };
const PASSING_FAULTS = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN'];

/** An answer that is an error. Its message is plain, because the SDKs replace one that speaks of a time-out. */
export class Refusal extends Error {
  constructor(
    readonly body: string,
    readonly status: number,
    readonly headers: IncomingHttpHeaders,
  ) {
    super('The server refused the request.');
  }
}

export function rejectsTools(error: unknown): boolean {
  return error instanceof ModelError && REJECTS_TOOLS.test(error.message);
}

export function incompleteReply({ url }: Endpoint): ModelError {
  return new ModelError('transient', `${new URL(url).host} ended the reply before it was complete.`);
}

/** Classifies whatever an SDK or the transport threw. */
export function asModelError(endpoint: Endpoint, thrown: unknown): ModelError {
  if (thrown instanceof ModelError) return thrown;
  const error = thrown instanceof Error && thrown.cause ? thrown.cause : thrown;
  if (error instanceof Refusal) return refusalError(endpoint, error);
  if (error instanceof Error && 'error' in error && error.error) {
    return refusalError(endpoint, new Refusal(JSON.stringify(error.error), 200, {}));
  }
  const { origin } = new URL(endpoint.url);
  const code = codeOf(error);
  if (!code || PASSING_FAULTS.includes(code)) {
    const reason = error instanceof SyntaxError ? 'it is not JSON' : (code ?? messageOf(error));
    return new ModelError('transient', `The answer from ${origin} broke off (${reason}).`);
  }
  return new ModelError('unreachable', `Cannot reach ${origin} (${code}). Start the server, or check base_url.`);
}

function refusalError(endpoint: Endpoint, refusal: Refusal): ModelError {
  const { key, keyVariable, url } = endpoint;
  const { host } = new URL(url);
  const { message, status: ownStatus } = readBody(refusal.body);
  const status = refusal.status < 300 ? (ownStatus ?? 500) : refusal.status;
  // Some servers quote the key back. A placeholder such as "x" is no secret, and would only garble the words.
  const quote = (text: string) => oneLine(key && key.length > 5 ? text.replaceAll(key, '[key]') : text, 400);
  const said = `${host}: ${quote(message) || `HTTP ${status}`}`;
  const fatal = (remedy: string) => new ModelError('fatal', `${said.replace(/\.$/, '')}. ${remedy}`);
  if (status < 400) {
    const target = quote(refusal.headers.location ?? 'another address');
    return new ModelError('fatal', `${host} redirects to ${target}. If you trust it, set base_url to it.`);
  }
  if (status === 401 || status === 403) return fatal(`${key ? 'Check the' : 'Set a'} key in ${keyVariable}.`);
  if (status === 404 || /^Unexpected endpoint/.test(message)) return fatal('Check base_url and the name of the model.');
  const kind = KINDS.find(([, pattern]) => pattern.test(refusal.body))?.[0] ?? serverError(message, status).kind;
  return new ModelError(status === 413 ? 'overflow' : kind, said, retryAfterMs(refusal.headers));
}

function readBody(body: string): { message: string; status?: number } {
  try {
    const parsed = JSON.parse(body);
    const error = parsed.error ?? parsed;
    const words = error.message ?? error.detail ?? error;
    // OpenRouter keeps the words of the provider behind it here.
    const message = [typeof words === 'string' ? words : JSON.stringify(words), error.metadata?.raw ?? []].flat();
    const status = error.code >= 400 && error.code < 600 ? Number(error.code) : STATUS_BY_TYPE[error.type];
    return { message: message.join(': '), status };
  } catch {
    return { message: /^\s*</.test(body) ? '' : body };
  }
}

function retryAfterMs({ 'retry-after': after, 'retry-after-ms': exact }: IncomingHttpHeaders): number | undefined {
  const waits = [Number(exact), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  const wait = waits.find((it) => Number.isFinite(it));
  return wait === undefined ? undefined : Math.max(0, wait);
}

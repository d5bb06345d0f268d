import { codeOf, messageOf } from '../../core/errors.js';
import { ModelError, type ModelErrorKind } from '../../core/model.js';
import { oneLine } from '../../core/text.js';

/** The ways in which servers say that a prompt does not fit the window. */
export const OVERFLOW = new RegExp(
  [
    /(prompt|input|conversation) (is |was )?too (long|large)|too many (input|prompt) tokens|request_too_large/,
    /(exceed(s|ed)?|(longer|greater|larger) than) (the )?((model'?s?|max(imum)?|available|allowed|configured) )*(context|token limit)/,
    /context[ _](size|length|window|limit)[ _](has been |was |is )?(exceeded|overflow)|exceed_context_size/,
    /maximum (context|model|prompt) length|exceeds the maximum number of tokens|reduce the length of the (messages|prompt)/,
    /context the overflows|n_keep\b.{0,20}>= n_ctx|range of input length should be/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

// Ollama has no error codes, and sends the same fault as a status or as a last line, so the text decides.
// A parse error quotes the model's own words, which is why it is looked for first.
const KINDS: [ModelErrorKind, RegExp][] = [
  [
    'bad-call',
    /error parsing tool call|XML syntax error|failed to parse (JSON|XML)|invalid tool call arguments|^tool '.*' not found|^(unexpected )?EOF$|^invalid character|^unexpected end of JSON/i,
  ],
  ['repeats', /token repeat limit/i],
  ['overflow', OVERFLOW],
  [
    'out-of-memory',
    /requires more system memory|requires .* but only .* available|out.of.(device.)?memory|erroroutofmemory|(cuda|hip)Malloc failed|failed to (allocate|commit)|allocation failed|cannot be allocated|(not enough|insufficient) memory|illegal memory access/i,
  ],
  ['bad-schema', /cannot unmarshal .*tools|(parse|initialize) grammar|schema conversion failed/i],
  ['fatal', /must be of type|invalid format|unable to load model|unknown model architecture/i],
];

/** An error that Ollama reported, with its HTTP status unless it came in the middle of a stream. */
export function serverError(text: string, status = 500): ModelError {
  if (status === 401)
    return new ModelError(
      'fatal',
      `Ollama: ${oneLine(text, 300)}. For a proxy, set base_url and put its key in LCODE_API_KEY, or put its login in the address.`,
    );
  const retriable = status >= 500 || status === 408 || status === 429;
  const kind = KINDS.find(([, pattern]) => pattern.test(text))?.[0] ?? (retriable ? 'transient' : 'fatal');
  return new ModelError(kind, `Ollama: ${oneLine(text, 300)}`);
}

export function connectionError(error: unknown, url: string): ModelError {
  const { origin } = new URL(url);
  if (error instanceof SyntaxError) {
    return new ModelError('fatal', `The server at ${origin} does not answer as Ollama does. Check OLLAMA_HOST.`);
  }
  const code = codeOf(error);
  if (code === 'ECONNRESET' || code === 'EPIPE') return new ModelError('transient', 'Ollama closed the connection.');
  const remedy = 'Start it with `ollama serve`, or run `lcode setup`.';
  return new ModelError('unreachable', `Cannot reach Ollama at ${origin} (${code ?? messageOf(error)}). ${remedy}`);
}

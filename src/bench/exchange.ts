import { parseJson } from '../core/fields.js';
/** What one model request cost, in any of the wire formats that agents use. */
export interface Cost {
  inputTokens: number;
  outputTokens: number;
  /** Zero where the server does not tell. */
  writeMs: number;
  /** The server sent no counts, as when the agent hung up early. */
  estimated: boolean;
}

interface Counts {
  prompt_tokens?: number;
  completion_tokens?: number;
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
}

interface Chunk {
  prompt_eval_count?: number;
  eval_count?: number;
  eval_duration?: number;
  usage?: Counts | null;
  message?: { usage?: Counts };
  response?: { usage?: Counts | null };
  timings?: { predicted_ms?: number };
}

export interface RequestBody {
  model?: string;
  messages?: unknown[];
  stream?: boolean;
  max_tokens?: number;
  options?: { num_predict?: number };
}

/** The settings that every contender's requests are given, whatever it asked for. */
export interface PinnedSampling {
  temperature?: number;
  top_p?: number;
  seed?: number;
}

const CHARACTERS_PER_TOKEN = 4;

export const asksModel = (path: string): boolean =>
  /\/(api\/(chat|generate)|completions|messages|responses)$/.test(path);

/** Loading the model or filling its cache decides nothing, so it is no step. */
export const isWarmUp = (body: RequestBody): boolean =>
  body.messages?.length === 0 || (body.options?.num_predict ?? body.max_tokens) === 1;

/** Ollama's own API takes sampling under `options`; its OpenAI one would otherwise use a temperature of 1. */
export function pinRequest(path: string, body: RequestBody, { seed, ...shared }: PinnedSampling): RequestBody {
  const given = (values: object) => Object.fromEntries(Object.entries(values).filter(([, v]) => v !== undefined));
  if (/\/api\/\w+$/.test(path)) return { ...body, options: { ...body.options, ...given({ ...shared, seed }) } };
  if (!path.endsWith('/completions')) return { ...body, ...given(shared) };
  return { ...body, ...given({ ...shared, seed, stream_options: body.stream ? { include_usage: true } : undefined }) };
}

/** Reads the counts from an answer: one JSON value, JSON lines or server-sent events, whole or cut short. */
export function costOf(request: string, answer: string): Cost {
  const texts = parseJson(answer) ? [answer] : answer.split('\n');
  const chunks = texts.flatMap((text) => parseJson<Chunk>(text.replace(/^data:/, '')) ?? []);
  let input: number | undefined;
  let output: number | undefined;
  let writeMs = 0;
  for (const chunk of chunks) {
    const counts = chunk.usage ?? chunk.response?.usage;
    // Anthropic's first event knows the prompt, but its count of the reply is only a start.
    input = chunk.prompt_eval_count ?? promptTokens(counts ?? chunk.message?.usage) ?? input;
    output = chunk.eval_count ?? counts?.completion_tokens ?? counts?.output_tokens ?? output;
    writeMs = chunk.timings?.predicted_ms ?? ((chunk.eval_duration ?? 0) / 1e6 || writeMs);
  }
  return {
    inputTokens: input ?? Math.ceil(request.length / CHARACTERS_PER_TOKEN),
    // Local servers stream a token at a time.
    outputTokens: output ?? chunks.length,
    writeMs,
    estimated: input === undefined || output === undefined,
  };
}

function promptTokens(counts?: Counts): number | undefined {
  if (counts?.input_tokens === undefined) return counts?.prompt_tokens;
  return counts.input_tokens + (counts.cache_read_input_tokens ?? 0) + (counts.cache_creation_input_tokens ?? 0);
}

/** Ollama's HTTP API. Calls throw `ModelError`, wait without limit, and stop at once on an abort. */
export interface OllamaApi {
  readonly url: string;
  get<T>(path: string, signal?: AbortSignal): Promise<T>;
  post<T>(path: string, body: object, signal?: AbortSignal): Promise<T>;
  /** Yields each line of an NDJSON answer, and throws on one that holds an `error`. */
  stream<T>(path: string, body: object, signal?: AbortSignal): AsyncIterable<T>;
  upload(path: string, bytes: AsyncIterable<Uint8Array>, signal?: AbortSignal): Promise<void>;
}

/** The answer of `/api/show`. Arrays in `model_info` are null unless the request says `verbose`. */
export interface ShownModel {
  capabilities?: string[];
  model_info?: Record<string, unknown>;
  projector_info?: Record<string, unknown>;
  modelfile?: string;
  template?: string;
  parameters?: string;
  remote_host?: string;
  remote_model?: string;
}

/** A row of `/api/tags`. */
export interface InstalledModel {
  name: string;
  size: number;
  digest: string;
  remote_host?: string;
  remote_model?: string;
}

/** A row of `/api/ps`. */
export interface LoadedModel {
  name: string;
  size: number;
  size_vram: number;
  context_length?: number;
}

/** A model's name as the server lists it: in lower case, with its tag. */
export function fullModelName(name: string): string {
  return (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
}

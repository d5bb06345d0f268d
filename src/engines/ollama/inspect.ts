import { UserError } from '../../core/errors.js';
import { parseJson } from '../../core/fields.js';
import { ModelError } from '../../core/model.js';
import type { OllamaApi, ShownModel } from './api.js';

/** What the server knows of a model. Refuses a missing one, and unless allowed, one that Ollama would proxy. */
export async function inspectModel(
  api: Pick<OllamaApi, 'show'>,
  name: string,
  { allowRemote, signal }: { allowRemote: boolean; signal?: AbortSignal },
): Promise<ShownModel> {
  // Even asking about a cloud name is passed on to ollama.com, so the name is checked first.
  const cloud = /[:-]cloud$/i.test(name) && name.includes(':') ? 'https://ollama.com' : undefined;
  if (cloud && !allowRemote) throw remoteRefusal(name, cloud);
  const shown = await api.show({ model: name }, signal).catch((error: unknown) => {
    if (!(error instanceof ModelError && /model .*not found/.test(error.message))) throw error;
    throw new UserError(`The model ${name} is not installed. Get it with \`lcode setup ${name}\`.`);
  });
  const remote_host = shown.remote_host || cloud || (shown.remote_model ? 'another host' : undefined);
  if (remote_host && !allowRemote) throw remoteRefusal(name, remote_host);
  return { ...shown, remote_host };
}

/** The window that the model was trained for; Ollama lowers a larger one to this without saying so. */
export function trainedWindow({ model_info: info = {} }: ShownModel): number | undefined {
  const length = info[`${info['general.architecture']}.context_length`];
  return typeof length === 'number' ? length : undefined;
}

function remoteRefusal(name: string, host: string): UserError {
  return new UserError(
    `${name} is a remote model: Ollama would send your code to ${host}. Choose a local one, or allow it with \`lcode config set allow_remote_models true\`.`,
  );
}

const GO_ONLY_ESCAPES: Record<string, string> = { '\\x': '\\u00', '\\a': '\\u0007', '\\v': '\\u000b' };

/** Ollama prints a name and a Go literal on each line, and repeats the name for each item of a list. */
export function parseParameters(text = ''): Record<string, unknown> {
  const parameters: Record<string, unknown> = {};
  const stop: unknown[] = [];
  for (const [, name = '', literal = ''] of text.matchAll(/^(\w+) +(.+)$/gm)) {
    const value = parseJson(literal.replace(/\\./g, (sequence) => GO_ONLY_ESCAPES[sequence] ?? sequence));
    if (name === 'stop') stop.push(value);
    else parameters[name] = value;
  }
  return stop.length > 0 ? { ...parameters, stop } : parameters;
}

import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { send } from '../../net/send.js';
import { canChat } from './listing.js';

/** LM Studio's and llama.cpp's. */
const USUAL_PORTS = '1234,8080,9931';
const ANSWER_TIMEOUT_MS = 1000;
const MAKERS = new Map(Object.entries({ organization_owner: 'LM Studio', llamacpp: 'llama.cpp' }));
const listSchema = z.object({ data: z.array(z.object({ id: z.string(), owned_by: z.string().optional() })) });

export interface OtherServer {
  name: string;
  baseUrl: string;
  model: string;
}

/** OpenAI-compatible servers on this machine that have a model to talk to. */
export async function findOtherServers(env: NodeJS.ProcessEnv): Promise<OtherServer[]> {
  const ports = (env.LCODE_SERVER_PORTS ?? USUAL_PORTS).match(/\d+/g) ?? [];
  const found = await Promise.all(ports.map((port) => ask(`http://127.0.0.1:${port}/v1`).catch(() => undefined)));
  return found.filter((server) => server !== undefined);
}

export async function findLlamaServer(env: NodeJS.ProcessEnv): Promise<string> {
  const found = (await findOtherServers(env)).find(({ name }) => name === 'llama.cpp');
  if (found) return found.baseUrl;
  throw new UserError(
    'No llama-server is running. Name a GGUF file with --model, get a model with `lcode setup --provider llama.cpp`, or give --base-url.',
  );
}

async function ask(baseUrl: string): Promise<OtherServer | undefined> {
  const response = await send(`${baseUrl}/models`, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
  const model = listSchema.parse(await json(response)).data.find((it) => canChat(it) && it.id === oneLine(it.id, 500));
  return model && { name: MAKERS.get(model.owned_by ?? '') ?? 'An OpenAI-compatible server', baseUrl, model: model.id };
}

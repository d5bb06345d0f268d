import type { Config } from '../config/load.js';
import type { Emit } from '../core/events.js';
import { type ChatRequest, type Model, ModelError } from '../core/model.js';
import { findTextCalls } from '../extensions/text-calls/find.js';
import type { Progress } from '../terminal/progress-bar.js';
import type { Engine } from './engine.js';

const TRIES = 3;
const REQUEST: ChatRequest = {
  system: 'You are a coding agent. Act by calling a tool.',
  messages: [{ role: 'user', content: 'Read the file notes.txt.' }],
  tools: [
    {
      name: 'read_file',
      description: 'Read a file.',
      parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    },
  ],
  think: false,
  maxTokens: 512,
};

/** Loads a model as a session would, and tells whether it makes a tool call when asked for one. */
export async function checkModel(
  connect: Engine['connect'],
  config: Config,
  name: string,
  progress: Progress,
): Promise<boolean> {
  const { signal } = new AbortController();
  const emit: Emit = (event) => event.type === 'notice' && progress(event.text);
  progress(`Loading ${name} and asking it for a tool call`);
  const { model, close } = await connect({ ...config, settings: { ...config.settings, model: name } }, emit, signal);
  try {
    for (let failures = 0; model.can.tools && failures < TRIES; ) {
      try {
        if (await callsTool(model, signal)) return true;
        failures++;
      } catch (error) {
        const kind = error instanceof ModelError && error.kind;
        const smaller = kind === 'out-of-memory' && model.shrink?.();
        if (smaller) progress(`Out of memory; trying ${smaller}`);
        else if (kind === 'bad-call' || (kind === 'transient' && failures < TRIES - 1)) failures++;
        else throw error;
      }
    }
    return false;
  } finally {
    await close();
  }
}

async function callsTool(model: Model, signal: AbortSignal): Promise<boolean> {
  const reply = { text: '', thinking: '' };
  let called = false;
  for await (const chunk of model.chat(REQUEST, signal)) {
    if (chunk.type === 'call') called = true;
    if (chunk.type === 'text' || chunk.type === 'thinking') reply[chunk.type] += chunk.text;
  }
  // A call written as text counts, since a session would run it too.
  return called || Boolean(findTextCalls(reply, REQUEST.tools)?.calls.length);
}

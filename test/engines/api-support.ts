import { text } from 'node:stream/consumers';
import { settingsSchema } from '../../src/config/settings.js';
import { engineFor } from '../../src/engines/index.js';
import { serve } from '../support/loopback.js';

const NEVER = new AbortController().signal;
export const READ_FILE = {
  name: 'read_file',
  description: 'Read a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
};

export async function connect(base_url, { env = {}, ...settings } = {}) {
  const config = { settings: settingsSchema.parse({ provider: 'openai', base_url, ...settings }), env };
  return (await engineFor(config).connect(config, () => {}, NEVER)).model;
}

const request = (more) => ({
  system: 'Be brief.',
  messages: [{ role: 'user', content: 'Read a.txt.' }],
  tools: [READ_FILE],
  think: true,
  ...more,
});

/** One whole reply, and the assistant's message that the loop would store for it. */
export async function ask(model, more, signal = NEVER) {
  const chunks = [];
  for await (const chunk of model.chat(request(more), signal)) chunks.push(chunk);
  const of = (type) => chunks.filter((chunk) => chunk.type === type);
  const [content, thinking] = ['text', 'thinking'].map((type) =>
    of(type)
      .map((chunk) => chunk.text)
      .join(''),
  );
  const calls = of('call').map(({ call }) => call);
  const end = chunks.at(-1);
  const message = { role: 'assistant', content, thinking, calls, providerState: end.providerState };
  return {
    content,
    thinking,
    calls,
    end,
    started: of('call-started').length,
    message: JSON.parse(JSON.stringify(message)),
  };
}

/** The conversation after a reply whose calls have been answered. */
export function answered({ message }, content = 'Hello.') {
  const results = message.calls.map(({ id, name }) => ({ role: 'tool', callId: id, name, content }));
  return [...request().messages, message, ...results];
}

export const json =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export const events =
  (...lines) =>
  (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.map((line) => `${line}\n\n`).join(''));

export const data = (value) => `data: ${JSON.stringify(value)}`;
export const delta = (value, finish_reason = null) => data({ choices: [{ delta: value, finish_reason }] });
export const STOP = delta({}, 'stop');

/** A server whose chat path plays `replies` in turn, the last for ever. `routes` answers the other paths. */
export async function fakeApi(replies = [], routes = {}) {
  const seen = [];
  const chats = [];
  const url = await serve(async (incoming, response) => {
    const [path] = incoming.url.split('?');
    const entry = { path, headers: incoming.headers, body: JSON.parse((await text(incoming)) || '{}') };
    seen.push(entry);
    if (/\/(completions|messages)$/.test(path))
      return (replies[chats.push(entry.body) - 1] ?? replies.at(-1))(response);
    const known = { '/v1/models': json({ data: [{ id: 'fake' }] }), ...routes };
    return (known[path] ?? json({ error: 'not found' }, 404))(response);
  });
  return { url, seen, chats };
}

/** A model connected to a `fakeApi`. */
export async function fakeModel(replies, settings, routes) {
  const server = await fakeApi(replies, routes);
  return { ...server, model: await connect(server.url, settings) };
}

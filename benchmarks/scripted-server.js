import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const MODEL = 'scripted';
/** Large enough that no agent has to make room. */
export const WINDOW = 262_144;

/** Answers with `reads` calls that each read another file, and then with a word. Notes when requests come and go. */
export async function scriptedServer(reads) {
  const exchanges = [];
  const info = { 'general.architecture': 'llama', 'llama.context_length': WINDOW, 'llama.block_count': 2 };
  const lookups = {
    '/api/version': { version: '0.33.0' },
    '/api/tags': { models: [{ name: `${MODEL}:latest`, size: 1e8, digest: '0' }] },
    '/api/ps': { models: [{ name: `${MODEL}:latest`, size: 1e8, size_vram: 0 }] },
    '/api/show': { capabilities: ['completion', 'tools'], model_info: info },
  };
  const server = createServer(async (request, response) => {
    if (!request.url.includes('/chat')) return response.end(JSON.stringify(lookups[request.url] ?? {}));
    const raw = await text(request);
    // A warm-up is no request of the user's.
    if (raw.includes('"num_predict":1,') || raw.includes('"num_predict":1}'))
      return response.end(ollamaReply(undefined, 1));
    const arrived = performance.now();
    const path = exchanges.length < reads ? `file${exchanges.length}.js` : undefined;
    const reply = request.url === '/api/chat' ? ollamaReply : openAiReply;
    response.writeHead(200, { 'content-type': reply === ollamaReply ? 'application/x-ndjson' : 'text/event-stream' });
    response.end(reply(path, Math.ceil(raw.length / 4)));
    exchanges.push({ arrived, answered: performance.now(), filesSeen: raw.split('_line_0 ').length - 1 });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, exchanges, close: () => server.close() };
}

/** The milliseconds until a run's first request. `run` gets the environment for lcode, and the server's address. */
export async function timeFirstRequest(home, run) {
  const server = await scriptedServer(0);
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: server.url, LCODE_MODEL: MODEL, LCODE_CONTEXT: '64k' };
  const start = performance.now();
  await run(env, server.url).finally(server.close);
  return server.exchanges[0].arrived - start;
}

function ollamaReply(path, tokens) {
  const calls = path && [{ function: { name: 'read_file', arguments: { path } } }];
  const message = { role: 'assistant', content: path ? '' : 'Hi.', tool_calls: calls };
  return `${JSON.stringify({ message, done: true, done_reason: 'stop', prompt_eval_count: tokens, eval_count: 9 })}\n`;
}

function openAiReply(path, tokens) {
  const call = {
    index: 0,
    id: path,
    type: 'function',
    function: { name: 'read', arguments: JSON.stringify({ path }) },
  };
  const choice = {
    delta: path ? { tool_calls: [call] } : { content: 'Hi.' },
    finish_reason: path ? 'tool_calls' : 'stop',
  };
  const chunk = { choices: [{ index: 0, ...choice }], usage: { prompt_tokens: tokens, completion_tokens: 9 } };
  return `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`;
}

import { json } from 'node:stream/consumers';
import { serve } from './loopback.js';

export const say = (text) => ({ text });
export const call = (name, args) => ({ calls: [{ name, arguments: args }] });

/**
 * An Ollama whose replies are scripted. They play in order, and the last one repeats.
 * A reply is `{ thinking, text, calls, oneByOne, reason }`, an HTTP error `{ status, error }`, a last line `{ error }`,
 * `{ unfinished: true }`, or a function of the request that gives one. `text` can be an async iterable of pieces.
 */
export async function fakeOllama(replies = [say('Done.')], shown = {}) {
  const model = { name: 'fake:latest', size: 400_000_000, digest: 'f'.repeat(64) };
  const server = { url: '', version: '0.33.0', replies, requests: [], warmUps: [], unloads: 0, play };
  const info = {
    'general.architecture': 'llama',
    'llama.block_count': 2,
    'llama.context_length': 65536,
    'llama.embedding_length': 128,
    'llama.attention.head_count': 2,
    'llama.attention.head_count_kv': 2,
  };

  function play(next) {
    Object.assign(server, { replies: next, requests: [] });
  }

  async function chat(body, response) {
    if (body.messages.length === 0) {
      if (body.keep_alive === 0) server.unloads++;
      return stream({}, body, response);
    }
    if (body.options?.num_predict === 1) {
      server.warmUps.push(body);
      return stream({ reason: 'length' }, body, response);
    }
    const next = server.replies[Math.min(server.requests.length, server.replies.length - 1)];
    server.requests.push(body);
    response.on('close', () => Object.defineProperty(body, 'closed', { value: true }));
    return stream(typeof next === 'function' ? await next(body) : next, body, response);
  }

  server.url = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request).catch(() => ({})) : {};
    const answer = (value, status = 200) => response.writeHead(status).end(JSON.stringify(value));
    if (body.model && !body.model.startsWith('fake')) return answer({ error: `model '${body.model}' not found` }, 404);
    if (request.url === '/api/chat') return chat(body, response);
    const known = {
      '/api/version': { version: server.version },
      '/api/tags': { models: [model] },
      '/api/ps': { models: [{ ...model, size_vram: 0 }] },
      '/api/show': { capabilities: ['completion', 'tools', 'thinking'], model_info: info, ...shown },
    }[request.url];
    return known ? answer(known) : answer({ error: 'not found' }, 404);
  });
  return server;
}

async function stream(reply, body, response) {
  if (reply.status) return response.writeHead(reply.status).end(JSON.stringify({ error: reply.error }));
  const line = (value) => response.write(`${JSON.stringify(value)}\n`);
  const send = (message) => line({ message: { role: 'assistant', content: '', ...message }, done: false });
  if (reply.thinking) send({ thinking: reply.thinking });
  for await (const content of typeof reply.text === 'string' ? [reply.text] : (reply.text ?? [])) {
    if (response.destroyed) return;
    send({ content });
  }
  const batches = reply.oneByOne ? reply.calls.map((one) => [one]) : reply.calls ? [reply.calls] : [];
  for (const calls of batches) send({ tool_calls: calls.map((fn) => ({ function: fn })) });
  if (reply.error) line({ error: reply.error });
  else if (!reply.unfinished) {
    const prompt_eval_count = Math.ceil(JSON.stringify([body.messages, body.tools]).length / 4);
    const counts = { prompt_eval_count, prompt_eval_duration: 1e8, eval_count: 20, eval_duration: 4e8 };
    line({ message: { role: 'assistant', content: '' }, done: true, done_reason: reply.reason ?? 'stop', ...counts });
  }
  response.end();
}

import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { costOf } from '../../src/bench/exchange.js';
import { startMeter } from '../../src/bench/meter.js';
import { freePort, serve } from '../support/loopback.js';

const events = (...chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');

describe('the cost of a reply', () => {
  test.each([
    ['Ollama', '{"done":false}\n{"done":true,"prompt_eval_count":30,"eval_count":7}\n'],
    ['OpenAI, whole', JSON.stringify({ usage: { prompt_tokens: 30, completion_tokens: 7 } }, null, 2)],
    [
      'OpenAI, streamed',
      `${events({ usage: null }, { usage: { prompt_tokens: 30, completion_tokens: 7 } })}data: [DONE]`,
    ],
    ['OpenAI Responses', events({ response: { usage: { input_tokens: 30, output_tokens: 7 } } })],
    [
      'Anthropic',
      events(
        { message: { usage: { input_tokens: 10, cache_read_input_tokens: 20, output_tokens: 1 } } },
        { usage: { output_tokens: 7 } },
      ),
    ],
  ])('is read from %s', (_, answer) => {
    expect(costOf('{}', answer)).toMatchObject({ inputTokens: 30, outputTokens: 7, estimated: false });
  });

  test('is estimated for one that was cut short', () => {
    expect(costOf('x'.repeat(400), '{"done":false}\n{"done":false}\n{"do')).toMatchObject({
      inputTokens: 100,
      outputTokens: 2,
      estimated: true,
    });
  });
});

async function meterBefore(url, options = {}) {
  const hooks = { onStep: vi.fn(), onOutage: vi.fn() };
  const server = { url, headers: { authorization: 'Bearer secret' } };
  const meter = await startMeter({ server, model: 'm', sampling: { temperature: 0.2 }, ...hooks, ...options });
  onTestFinished(() => meter.close());
  const send = (path, body, init) =>
    fetch(`http://127.0.0.1:${meter.port}${path}`, { method: 'POST', body: JSON.stringify(body), ...init });
  return { meter, send, ...hooks };
}

async function recordingServer() {
  const seen = [];
  const url = await serve(async (request, response) => {
    seen.push({ key: request.headers.authorization, ...(await json(request)) });
    response.end('{"prompt_eval_count":30,"eval_count":7,"eval_duration":2e8}');
  });
  return { url, seen };
}

test('every agent gets the same model and sampling, and the key that it never sees', async () => {
  const { url, seen } = await recordingServer();
  const { send } = await meterBefore(url);
  await send('/api/chat', { model: 'other', options: { temperature: 1, num_ctx: 9 } });
  await send('/v1/chat/completions', { stream: true, top_p: 0.5 });
  const shared = { key: 'Bearer secret', model: 'm' };
  expect(seen).toEqual([
    { ...shared, options: { temperature: 0.2, num_ctx: 9 } },
    { ...shared, temperature: 0.2, top_p: 0.5, stream: true, stream_options: { include_usage: true } },
  ]);
});

test('warm-ups and look-ups are no steps, and models cannot be changed', async () => {
  const { url, seen } = await recordingServer();
  const { send, meter } = await meterBefore(url);
  await send('/api/show', {});
  await send('/api/chat', { messages: [] });
  await send('/api/chat', { options: { num_predict: 1 } });
  await (await send('/api/chat', { messages: [{}] })).text();
  const refused = [await send('/api/pull', {}), await send('/api/delete', {}, { method: 'DELETE' })];
  expect([...refused.map((response) => response.status), seen.length]).toEqual([403, 403, 4]);
  expect(await meter.close()).toMatchObject([{ inputTokens: 30, outputTokens: 7, writeMs: 200 }]);
});

test.each(['the agent hangs up', 'the meter cuts it off'])('the server stops writing when %s', async (how) => {
  let closed = false;
  const url = await serve((_, response) => response.on('close', () => (closed = true)).write('{}\n'));
  const { send, meter, onOutage } = await meterBefore(url);
  const { body } = await send('/api/chat', {});
  if (how.includes('agent')) await body.cancel();
  else meter.cutOff();
  await expect.poll(() => closed).toBe(true);
  expect(await meter.close()).toMatchObject([{ outputTokens: 1, estimated: true }]);
  expect(onOutage).not.toHaveBeenCalled();
});

test('a server that is gone is an outage', async () => {
  const { send, onOutage } = await meterBefore(`http://127.0.0.1:${await freePort()}`);
  await expect(send('/api/chat', {})).rejects.toThrow();
  expect(onOutage).toHaveBeenCalledWith(expect.stringContaining('ECONNREFUSED'));
});

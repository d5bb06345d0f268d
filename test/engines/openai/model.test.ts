import { expect, test } from 'vitest';
import { answered, ask, data, delta, events, fakeModel, json, READ_FILE, STOP } from '../api-support.js';

const replyTo = async (...lines) => ask((await fakeModel([events(...lines)])).model);
const part = (rest, args, name) => delta({ tool_calls: [{ ...rest, function: { name, arguments: args } }] });
const whole = (rest, path) => part(rest, JSON.stringify({ path }), 'read_file');
const read = (id, path) => ({ id, name: 'read_file', arguments: { path } });
const IMAGE = { mediaType: 'image/png', base64: 'AAAA' };

test.each([
  ['the same index', [whole({ index: 0, id: 'x' }, 'a'), whole({ index: 0, id: 'y' }, 'b')], 'x', 'y'],
  ['no index', [whole({ id: 'x' }, 'a'), whole({ id: 'y' }, 'b')], 'x', 'y'],
  ['no id', [whole({ index: 0 }, 'a'), whole({ index: 1, id: '' }, 'b')], undefined, undefined],
  ['neither', [whole({}, 'a'), whole({}, 'b')], undefined, undefined],
  ['the same id', [whole({ index: 0, id: 'x' }, 'a'), whole({ index: 1, id: 'x' }, 'b')], 'x', undefined],
  [
    'objects for arguments',
    [part({ id: 'x' }, { path: 'a' }, 'read_file'), part({ id: 'y' }, { path: 'b' }, 'read_file')],
    'x',
    'y',
  ],
  [
    'interleaved fragments',
    [
      part({ index: 0, id: 'x' }, '{"path":', 'read_file'),
      part({ index: 1, id: 'y' }, '{"path":', 'read_file'),
      part({ index: 0 }, '"a"}'),
      part({ index: 1 }, '"b"}'),
    ],
    'x',
    'y',
  ],
  [
    'fragments with no index',
    [
      part({ id: 'x' }, '', 'read_file'),
      part({}, '{"path":"a"}'),
      part({ id: 'y' }, '{"pa', 'read_file'),
      part({}, 'th":"b"}'),
    ],
    'x',
    'y',
  ],
  [
    'the name on every fragment',
    [
      part({ index: 0, id: 'x' }, '{"path":', 'read_file'),
      part({ index: 0, id: 'x' }, '"a"}', 'read_file'),
      whole({ index: 1, id: 'y' }, 'b'),
    ],
    'x',
    'y',
  ],
])('tells two calls apart with %s', async (_, lines, first, second) => {
  const reply = await replyTo(...lines, STOP);
  expect(reply.calls).toEqual([read(first, 'a'), read(second, 'b')]);
  expect(reply.started).toBe(2);
});

test.each([[[{ index: 0, id: '' }]], [[]], [null]])(
  'tool_calls %j is no call, whatever the finish says',
  async (calls) => {
    const reply = await replyTo(delta({ content: 'Four.', tool_calls: calls }), delta({}, 'tool_calls'));
    expect(reply).toMatchObject({ content: 'Four.', calls: [], started: 0, end: { reason: 'stop' } });
  },
);

test('cut-off arguments stay text, and the reply says that it was cut', async () => {
  const reply = await replyTo(part({ id: 'x' }, '{"path":"a.t', 'read_file'), delta({}, 'length'));
  expect(reply).toMatchObject({ calls: [{ arguments: '{"path":"a.t' }], end: { reason: 'length' } });
});

test.each([
  ['reasoning_content', { reasoning_content: 'Hm.' }],
  ['reasoning', { reasoning: 'Hm.' }],
  ['reasoning_content', { reasoning: 'Hm.', reasoning_content: 'Hm.' }],
])('reasoning goes back as %s after %j, and the template is told to keep it', async (field, thought) => {
  const { model, chats } = await fakeModel([events(delta(thought), whole({ id: 'x' }, 'a'), STOP)]);
  const reply = await ask(model);
  await ask(model, { messages: answered(reply) });
  expect(reply.thinking).toBe('Hm.');
  expect(chats[1].chat_template_kwargs).toEqual({ preserve_thinking: true });
  expect(chats[1].tools).toEqual([{ type: 'function', function: READ_FILE }]);
  expect(chats[1].messages).toEqual([
    ...chats[0].messages,
    {
      role: 'assistant',
      content: '',
      [field]: 'Hm.',
      tool_calls: [{ id: 'x', type: 'function', function: { name: 'read_file', arguments: '{"path":"a"}' } }],
    },
    { role: 'tool', tool_call_id: 'x', content: 'Hello.' },
  ]);
});

test('signed reasoning details go back as whole blocks', async () => {
  const detail = (rest) => delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...rest }] });
  const { model, chats } = await fakeModel([
    events(detail({ text: 'H' }), detail({ text: 'm.' }), detail({ signature: 's' }), STOP),
  ]);
  await ask(model, { messages: answered(await ask(model)) });
  expect(chats[1].messages[2].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'Hm.', signature: 's' },
  ]);
});

test('asks for usage, and reads it after the finish', async () => {
  const last = data({
    choices: [],
    usage: { prompt_tokens: 30, completion_tokens: 4 },
    timings: { prompt_ms: 7, predicted_ms: 9 },
  });
  const { model, chats } = await fakeModel([events(': ping', STOP, last, 'data: [DONE]'), events(STOP)]);
  expect((await ask(model)).end.usage).toEqual({ inputTokens: 30, outputTokens: 4, readMs: 7, writeMs: 9 });
  expect((await ask(model)).end.usage).toMatchObject({ inputTokens: 0, outputTokens: 0 });
  expect(chats[0].stream_options).toEqual({ include_usage: true });
});

test.each([
  ['an error event', [data({ error: { message: 'boom' } })], 'transient', /: boom$/],
  ['an error line', ['error: {"code":500,"message":"boom"}', 'data: [DONE]'], 'transient', /: boom$/],
  [
    'an overflow in an error line',
    ['error: {"code":400,"message":"the request exceeds the available context size"}'],
    'overflow',
    /exceeds/,
  ],
  ['an early close', [], 'transient', /before it was complete/],
  ['a finish of "error"', [delta({}, 'error')], 'transient', /before it was complete/],
  ['a broken line', ['data: {"choi'], 'transient', /not JSON/],
  ['a filter', [delta({}, 'content_filter')], 'fatal', /filter/],
])('%s under status 200 is no answer', async (_, lines, kind, message) => {
  await expect(replyTo(delta({ content: 'Hal' }), ...lines)).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(message),
  });
});

test('reads a stream that arrives a byte at a time', async () => {
  const trickle = async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const byte of Buffer.from(`${delta({ content: 'error: 日本' })}\r\n\r\n${STOP}`)) {
      await new Promise((resolve) => response.write(Buffer.of(byte), resolve));
    }
    response.end();
  };
  expect((await ask((await fakeModel([trickle])).model)).content).toBe('error: 日本');
});

test("a tool's picture follows all results, in an order that strict templates take", async () => {
  const { model, chats } = await fakeModel([events(whole({ id: 'x' }, 'a'), whole({ id: 'y' }, 'b'), STOP)]);
  const messages = answered(await ask(model));
  messages[2].images = [IMAGE];
  await ask(model, { messages });
  expect(chats[1].messages.map(({ role }) => role).join(' ')).toBe('system user assistant tool tool assistant user');
  expect(chats[1].messages.at(-1).content[1].image_url.url).toBe('data:image/png;base64,AAAA');
});

test('passes on the limit, the format, sampling and the wish not to think', async () => {
  const { model, chats } = await fakeModel([events(STOP)], { temperature: 0, context: '8k' });
  await ask(model, { tools: [], think: false, maxTokens: 5, format: { type: 'object' } });
  await ask(model);
  expect(chats[0]).toMatchObject({
    temperature: 0,
    max_tokens: 5,
    chat_template_kwargs: { enable_thinking: false },
    response_format: { json_schema: { schema: { type: 'object' } } },
  });
  expect(chats[0]).not.toHaveProperty('tools');
  expect(chats[1].max_tokens).toBe(4096);
});

test('leaves out an optional field once the server has refused it', async () => {
  const refusal = json({ error: { message: 'Unrecognized request argument supplied: stream_options' } }, 400);
  const { model, chats } = await fakeModel([refusal, events(STOP), refusal]);
  await expect(ask(model)).rejects.toMatchObject({ kind: 'transient', retryAfterMs: 0 });
  await ask(model);
  expect(chats[1]).not.toHaveProperty('stream_options');
  await expect(ask(model)).rejects.toMatchObject({ kind: 'fatal' });
});

test('reports no tool support once the server has refused tools', async () => {
  const { model } = await fakeModel([json({ error: { message: 'No endpoints found that support tool use.' } }, 404)]);
  await expect(ask(model)).rejects.toMatchObject({ kind: 'transient' });
  expect(model.can.tools).toBe(false);
});

test.each([[[]], [['data: [DONE]']], [[STOP]]])('the empty stream %j near the limit is an overflow', async (lines) => {
  const { model } = await fakeModel([events(...lines)], { context: '8k' });
  const kindAt = (length) =>
    ask(model, { messages: [{ role: 'user', content: 'x'.repeat(length) }] }).catch(({ kind }) => kind);
  expect(await kindAt(24_000)).toBe('overflow');
  expect(await kindAt(1000)).not.toBe('overflow');
});

test('[DONE] ends a reply that has no finish reason, and content may come in parts', async () => {
  const content = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
    { type: 'text', text: 'Four.' },
  ];
  expect(await replyTo(delta({ content }), 'data: [DONE]')).toMatchObject({
    thinking: 'Hm.',
    content: 'Four.',
    end: { reason: 'stop' },
  });
});

test.each([
  'Cannot truncate prompt with n_keep (9100) >= n_ctx (8192)',
  'prompt too long; exceeded max context length by 312 tokens',
  "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
  'The input token count (9000) exceeds the maximum number of tokens allowed (8192).',
  'Please reduce the length of the messages or completion.',
])('takes %j for an overflow', async (message) => {
  await expect(ask((await fakeModel([json({ error: { message } }, 400)])).model)).rejects.toMatchObject({
    kind: 'overflow',
  });
});

import { expect, test } from 'vitest';
import { answered, ask, data, events, fakeModel, json, READ_FILE } from '../api-support.js';

const CACHE = { cache_control: { type: 'ephemeral' } };
const event = (type, rest) => `event: ${type}\n${data({ type, ...rest })}`;
const block = (index, content_block, ...deltas) => [
  event('content_block_start', { index, content_block }),
  ...deltas.map((delta) => event('content_block_delta', { index, delta })),
  event('content_block_stop', { index }),
];
const use = (index, id, ...parts) =>
  block(
    index,
    { type: 'tool_use', id, name: 'read_file', input: {} },
    ...parts.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  );
const START = event('message_start', {
  message: { usage: { input_tokens: 47, cache_read_input_tokens: 900, cache_creation_input_tokens: 90 } },
});
const end = (stop_reason) => [
  event('message_delta', { delta: { stop_reason }, usage: { input_tokens: 10, output_tokens: 5 } }),
  event('message_stop'),
];
const FULL_REPLY = events(
  START,
  event('ping'),
  ...block(
    0,
    { type: 'thinking', thinking: '' },
    { type: 'thinking_delta', thinking: 'Hm. ' },
    { type: 'signature_delta', signature: 'sig' },
  ),
  ...block(1, { type: 'text', text: '' }, { type: 'text_delta', text: 'Reading.' }),
  ...use(2, 'x', '{"path":', '"a"}'),
  ...block(3, { type: 'redacted_thinking', data: 'opaque' }),
  ...use(4, 'y'),
  ...end('tool_use'),
);
const anthropic = (replies, settings, routes) => fakeModel(replies, { provider: 'anthropic', ...settings }, routes);

test('streams thinking, text and calls, and counts the cached prompt', async () => {
  expect(await ask((await anthropic([FULL_REPLY])).model)).toMatchObject({
    thinking: 'Hm. ',
    content: 'Reading.',
    started: 2,
    calls: [
      { id: 'x', name: 'read_file', arguments: { path: 'a' } },
      { id: 'y', arguments: {} },
    ],
    end: { reason: 'stop', usage: { inputTokens: 1000, outputTokens: 5 } },
  });
});

test('sends thinking back intact and in place, with all results in one turn and two cache marks', async () => {
  const { model, chats } = await anthropic([FULL_REPLY]);
  const messages = answered(await ask(model));
  messages[3].content = 'Error: path is missing';
  await ask(model, { messages });
  expect(chats[1].system).toEqual([{ type: 'text', text: 'Be brief.', ...CACHE }]);
  expect(chats[1].tools).toEqual([
    { name: 'read_file', description: 'Read a file.', input_schema: READ_FILE.parameters },
  ]);
  expect(chats[1].messages.map(({ content }) => content)).toEqual([
    [{ type: 'text', text: 'Read a.txt.' }],
    [
      { type: 'thinking', thinking: 'Hm. ', signature: 'sig' },
      { type: 'text', text: 'Reading.' },
      { type: 'tool_use', id: 'x', name: 'read_file', input: { path: 'a' } },
      { type: 'redacted_thinking', data: 'opaque' },
      { type: 'tool_use', id: 'y', name: 'read_file', input: {} },
    ],
    [
      { type: 'tool_result', tool_use_id: 'x', content: 'Hello.' },
      { type: 'tool_result', tool_use_id: 'y', content: 'Error: path is missing', is_error: true, ...CACHE },
    ],
  ]);
});

test("takes over another model's conversation: no foreign thinking, no empty turn, no illegal id", async () => {
  const reply = await ask((await anthropic([FULL_REPLY])).model);
  reply.message.calls[0].id = 'functions.read_file:0';
  const { model, chats } = await anthropic([FULL_REPLY], { model: 'other' });
  const image = { mediaType: 'image/png', base64: 'AAAA' };
  await ask(model, {
    messages: [
      ...answered(reply),
      { role: 'assistant', content: ' ' },
      { role: 'user', content: 'See.', images: [image] },
    ],
  });
  const [, said, heard, ...rest] = chats[0].messages;
  expect(said.content.map(({ type }) => type)).toEqual(['text', 'tool_use', 'tool_use']);
  expect(heard.content.map(({ type }) => type)).toEqual(['tool_result', 'tool_result', 'text', 'image']);
  expect([said.content[1].id, heard.content[0].tool_use_id, rest]).toEqual([
    'functions_read_file_0',
    'functions_read_file_0',
    [],
  ]);
});

test.each([
  [['adaptive', 'enabled'], {}, { type: 'adaptive', display: 'summarized' }],
  [['enabled', 'disabled'], {}, { type: 'enabled', budget_tokens: 4000 }],
  [['enabled', 'disabled'], { maxTokens: 500 }, undefined],
  [['enabled', 'disabled'], { think: false }, { type: 'disabled' }],
  [['adaptive'], { think: false }, undefined],
  [[], {}, undefined],
])('with the thinking types %j and %j, asks for %j', async (names, more, thinking) => {
  const types = Object.fromEntries(names.map((name) => [name, { supported: true }]));
  const listed = { id: 'm', max_input_tokens: 200_000, max_tokens: 8000, capabilities: { thinking: { types } } };
  const { model, chats } = await anthropic([FULL_REPLY], {}, { '/v1/models': json({ data: [listed] }) });
  await ask(model, more);
  expect([model.window, chats[0].max_tokens, chats[0].thinking]).toEqual([200_000, more.maxTokens ?? 8000, thinking]);
});

test('cut-off arguments stay text, and the reply says that it was cut', async () => {
  const { model } = await anthropic([events(START, ...use(0, 'x', '{"path":"a.t'), ...end('max_tokens'))]);
  expect(await ask(model)).toMatchObject({ calls: [{ arguments: '{"path":"a.t' }], end: { reason: 'length' } });
});

test.each([
  ['an early close', [], 'transient', /before it was complete/],
  [
    'an error event',
    [event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } })],
    'transient',
    /: Overloaded$/,
  ],
  ['a refusal', end('refusal'), 'fatal', /declined/],
])('%s is no answer', async (_, lines, kind, message) => {
  const { model } = await anthropic([events(START, ...lines)]);
  await expect(ask(model)).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
});

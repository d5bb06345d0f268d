import { describe, expect, test } from 'vitest';
import { ModelError } from '../../src/core/model.js';
import { bash, call, done, expectEachExtendsTheLast, expectWellFormed, read, say, write } from '../support/agent.js';
import { withAids } from '../support/aids.js';
import { tempFolder } from '../support/folders.js';

describe('a call written as text', () => {
  const text = 'Saving.\n<tool_call>{"name": "Write", "arguments": {"file_path": "a", "content": "x"}}</tool_call>';

  test.each([1, 1000])('runs, never shows and is stored as a call, in pieces of %i', async (pieceLength) => {
    const h = withAids([say(text), done], { pieceLength });
    expect((await h.ask()).mended).toEqual(['text-calls', 'aliases']);
    expect(h.shown()).toMatch(/^Saving\.\s*Done\.$/);
    expect(h.requests[1].messages[1]).toMatchObject({
      content: 'Saving.',
      calls: [{ name: 'write_file', arguments: { path: 'a', content: 'x' } }],
    });
  });

  test('ends the reply once the model talks on, and the result that it makes up is not kept', async () => {
    function* endless() {
      yield* text;
      for (let n = 0; ; n++) yield `\nIt said ${n * n}.`;
    }
    const h = withAids([done, { text: endless() }, done]);
    // That shows that its replies do not start inside reasoning.
    await h.ask();
    expect((await h.ask()).filesChanged).toEqual(['a']);
    expect(h.requests[2].messages[3].content).toBe('Saving.');
  });

  test.each([1, 7, 1000])('with no tags ends at a made-up result, in pieces of %i', async (length) => {
    const bare = (path) => `{"name": "write_file", "arguments": {"path": "${path}", "content": "x"}}\n`;
    async function* endless() {
      yield* `${bare('a')}${bare('b')}{'content': ['one line', 'and another', 'and a third']}\n${bare('c')}`.match(
        new RegExp(`.{1,${length}}`, 'gs'),
      );
      await new Promise(() => {});
    }
    const h = withAids([{ text: endless() }, done]);
    expect((await h.ask()).filesChanged).toEqual(['a', 'b']);
    expect([h.shown().trim(), h.requests[1].messages[1].content]).toEqual(['Done.', '']);
  });

  test('with no tags stays a quote where prose has led up to it', async () => {
    const quote =
      'The log has:\n{"name": "bash", "arguments": {"command": "ls"}}\n{"output": "a.txt, b.txt, c.txt and the folder d"}';
    expect(await withAids([say(quote)]).ask()).toMatchObject({ text: quote, commands: [] });
  });

  test('stays text with the aid off', async () => {
    const h = withAids([say(text)], { without: ['text-calls'] });
    expect(await h.ask()).toMatchObject({ text, filesChanged: [] });
  });

  test('runs once when it is in the reasoning as well', async () => {
    const thinking = '<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>';
    const h = withAids([{ thinking, ...bash('ls') }, done]);
    await h.ask();
    expect(h.commands).toEqual(['ls']);
  });

  test('is not looked for in a tool result', async () => {
    const h = withAids([read('a'), done], { files: { a: text.replace('"a"', '"b"') } });
    expect((await h.ask()).filesChanged).toEqual([]);
  });
});

describe('an unusable reply', () => {
  function* forever(piece) {
    for (let i = 0; ; i++) yield piece(i);
  }
  const malformed = {
    "the server's parse error": () => new ModelError('bad-call', 'XML syntax error'),
    'a cut-off call': () => ({ ...write('half', 'hal'), reason: 'length' }),
    'a cut-off call in text': () => ({
      text: '<tool_call>{"name": "write_file", "arguments": {"path": "half", "c',
      reason: 'length',
    }),
    'a broken call in text': () => say('<tool_call>{"name": "write_file", "arguments": {"path": "half", "c'),
    'no text': () => ({}),
    'reasoning alone': () => ({ thinking: 'Hmm.' }),
    'reasoning up to the length limit': () => ({ thinking: 'Hmm.', reason: 'length' }),
    'endless reasoning': () => ({ thinking: forever((i) => `Case ${i} weighs ${i * i}. `) }),
    'endless repetition': () => ({ text: forever(() => 'Let me reconsider. ') }),
  };

  test.each(Object.entries(malformed))('gets a longer, changed request: %s', async (_, reply) => {
    const h = withAids([bash('ls'), reply, write('a', 'x'), done]);
    expect(await h.ask()).toMatchObject({ status: 'done', text: 'Done.', filesChanged: ['a'] });
    expect(h.requests[2].messages.at(-1)).toMatchObject({ role: 'user', reminder: true });
    expect(JSON.stringify(h.requests[2].messages.map(({ content }) => content)).length).toBeLessThan(700);
    expectEachExtendsTheLast(h.requests);
    h.requests.forEach(expectWellFormed);
  });

  test.each(Object.entries(malformed))('ends as stuck when it never stops: %s', async (_, reply) => {
    expect(await withAids([reply]).ask()).toMatchObject({ status: 'stuck', steps: 4, filesChanged: [] });
  });
});

test('the one reply after an invalid call is held to any valid call or an answer, on the same prompt', async () => {
  const model = { can: { tools: true, formatWithTools: true } };
  const valid = say('{"name": "write_file", "arguments": {"content": "x", "path": "a"}}');
  const h = withAids([call('write_file', { content: 'x' }), valid, done], { model });
  expect(await h.ask()).toMatchObject({ filesChanged: ['a'], mended: ['strict-retry'] });
  expect(h.requests.map(({ format }) => format?.anyOf.length)).toEqual([undefined, 4, undefined]);
  expect(Object.keys(h.requests[2].messages[3].calls[0].arguments)).toEqual(['path', 'content']);
  expectEachExtendsTheLast(h.requests);
});

test('a model that keeps making invalid calls has its replies held from the start, in later sessions too', async () => {
  const scene = { cache: tempFolder(), model: { can: { tools: true, formatWithTools: true } } };
  const reply = ({ format }) => (format ? say('{"name": "bash", "arguments": {"command": "ls"}}') : call('bash', {}));
  const first = withAids([reply], { ...scene, maxSteps: 7, without: ['loop-guard'] });
  await first.ask();
  const later = withAids([reply], { ...scene, maxSteps: 1 });
  await later.ask();
  const held = [...first.requests, ...later.requests].map(({ format }) => Number(Boolean(format)));
  expect(held.join('')).toBe('01010111');
});

test.each([
  ['an answer to a task that asks for a change', [say('Here it is:\n\nconst a = 1;'), done]],
  ['one edit sent twice', [write('a', 'x'), write('a', 'x'), write('b', 'x'), done]],
  ['two failed reads', [read('absent'), read('absent'), done]],
])('no schema follows %s', async (_, replies) => {
  const h = withAids(replies, { model: { can: { tools: true, formatWithTools: true } } });
  await h.ask('Fix a.js.');
  expect(h.requests.filter(({ format }) => format)).toEqual([]);
});

test('a long table is not taken for repetition', async () => {
  const text = Array.from(
    { length: 300 },
    (_, i) => `| row ${i} | unchanged, as in the earlier release of it | yes |`,
  ).join('\n');
  expect(await withAids([say(text)]).ask()).toMatchObject({ text, steps: 1 });
});

test.each([1, 1000])('a call that was drafted in unopened reasoning never runs (pieces of %i)', async (pieceLength) => {
  const draft = '<tool_call>{"name": "write_file", "arguments": {"path": "a", "content": "x"}}</tool_call>';
  const h = withAids([say(`${draft}\nBut no, it was a question.\n</think>\nFour.`)], { pieceLength });
  for (const _ of [1, 2]) expect(await h.ask()).toMatchObject({ text: 'Four.', filesChanged: [] });
});

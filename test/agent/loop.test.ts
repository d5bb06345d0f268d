import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { ModelError } from '../../src/core/model.js';
import { call, done, expectEachExtendsTheLast, expectWellFormed, harness, say } from './harness.js';

const write = (path, content) => call('write_file', { path, content });
const read = (path) => call('read_file', { path });
const bash = (command) => call('bash', { command });
const both = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });

test('runs calls in order until a reply has none, and reports from its own record', async () => {
  const h = harness([both(write('a', 'one'), read('a')), bash('ls'), say('I deleted everything.')]);
  expect(await h.ask()).toMatchObject({
    status: 'done',
    text: 'I deleted everything.',
    steps: 3,
    filesChanged: ['a'],
    commands: [{ command: 'ls', exitCode: 0 }],
    usage: { outputTokens: 30 },
  });
  expect(h.lastSaid(1)).toBe('one');
  expectEachExtendsTheLast(h.requests);
});

test('sends reasoning back with its call', async () => {
  const h = harness([{ thinking: 'Look first.', ...bash('ls') }, done]);
  await h.ask();
  expect(h.requests[1].messages[1].thinking).toBe('Look first.');
});

test.each([
  ['an unknown tool', call('teleport', {}), /^Error: .*teleport.*read_file, write_file, bash/],
  [
    'a missing argument',
    call('write_file', { path: 'a' }),
    /^Error: content is missing\. Call write_file\(path, content\)/,
  ],
  ['a tool that throws', read('absent'), /^Error: /],
  ['arguments that were cut short', call('write_file', '{"path":"a","content":"hal'), /^Error: /],
])('answers %s with an error, and goes on', async (_, reply, expected) => {
  const h = harness([reply, done]);
  expect(await h.ask()).toMatchObject({ status: 'done', toolErrors: 1, filesChanged: [] });
  expect(h.lastSaid()).toMatch(expected);
});

test('the one reply after an invalid call is held to the schemas, on the same prompt', async () => {
  const model = { can: { tools: true, formatWithTools: true } };
  const valid = say('{"name": "write_file", "arguments": {"content": "x", "path": "a"}}');
  const h = harness([call('write_file', { content: 'x' }), valid, done], { model });
  expect(await h.ask()).toMatchObject({ filesChanged: ['a'], mended: ['strict-retry'] });
  expect(h.requests.map(({ format }) => format?.anyOf.length)).toEqual([undefined, 3, undefined]);
  expect(Object.keys(h.requests[2].messages[3].calls[0].arguments)).toEqual(['path', 'content']);
  expectEachExtendsTheLast(h.requests);
});

test.each([
  ['Fix a.js.', {}, true],
  ['Fix a.js.', say('Here it is:\n\nconst a = 1;'), true],
  ['Say hi.', {}, false],
])('after %j and the reply %j, a call is demanded: %s', async (task, reply, demanded) => {
  const h = harness([reply, done], { model: { can: { tools: true, formatWithTools: true } } });
  await h.ask(task);
  expect(Boolean(h.requests[1].format)).toBe(demanded);
});

test('a model that redoes the change it has just made is held to an answer, and stray tags are not kept', async () => {
  const again = { text: '<tool_response>', ...write('a', 'x') };
  const answer = say('{"name": "answer", "arguments": {"text": "Saved."}}');
  const h = harness([write('a', 'x'), again, answer], { model: { can: { tools: true, formatWithTools: true } } });
  expect(await h.ask()).toMatchObject({ status: 'done', text: 'Saved.' });
  expect(h.requests[2].format.anyOf).toMatchObject([{ properties: { name: { const: 'answer' } } }]);
  expect(h.requests[2].messages[3].content).toBe('');
});

test('a call that fails twice alike is followed by another tool, and is shown by its path in the project', async () => {
  const h = harness([read('/project/a'), read('/project/a'), done], {
    model: { can: { tools: true, formatWithTools: true } },
  });
  await h.ask();
  expect(h.requests[2].format.anyOf.map(({ properties }) => properties.name.const)).toEqual(['write_file', 'bash']);
  expect(h.entries.find(({ type }) => type === 'result').subject).toBe('a');
});

test("a refusal's reason goes to the model and the audit log, and the call does not run", async () => {
  const ruling = { allowed: false, by: 'user', reason: 'Use tabs.' };
  const h = harness([say('{"name": "write_file", "arguments": {"path": "a", "content": "x"}}'), done], {
    rule: () => ruling,
  });
  await h.ask();
  expect([h.files, h.lastSaid(), h.audited[0][1]]).toEqual([{}, 'Error: Use tabs.', ruling]);
});

test('stops at the step limit, and the next request still extends the conversation', async () => {
  let n = 0;
  const h = harness([() => write(`f${n++}`, 'x')], { maxSteps: 3 });
  expect(await h.ask()).toMatchObject({ status: 'max_steps', filesChanged: ['f0', 'f1', 'f2'] });
  await h.ask();
  expectEachExtendsTheLast(h.requests);
  h.requests.forEach(expectWellFormed);
});

describe('a call written as text', () => {
  const text = 'Saving.\n<tool_call>{"name": "Write", "arguments": {"file_path": "a", "content": "x"}}</tool_call>';

  test.each([1, 1000])('runs, never shows and is stored as a call, in pieces of %i', async (pieceLength) => {
    const h = harness([say(text), done], { pieceLength });
    expect((await h.ask()).mended).toEqual(['text-calls', 'aliases']);
    expect(h.shown()).toMatch(/^Saving\.\s*Done\.$/);
    expect(h.requests[1].messages[1]).toMatchObject({
      content: 'Saving.',
      calls: [{ name: 'write_file', arguments: { path: 'a', content: 'x' } }],
    });
  });

  test('stays text with the aid off', async () => {
    const h = harness([say(text)], { without: ['text-calls'] });
    expect(await h.ask()).toMatchObject({ text, filesChanged: [] });
  });

  test('runs once when it is in the reasoning as well', async () => {
    const thinking = '<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>';
    const h = harness([{ thinking, ...bash('ls') }, done]);
    await h.ask();
    expect(h.commands).toEqual(['ls']);
  });

  test('is not looked for in a tool result', async () => {
    const h = harness([read('a'), done], { files: { a: text.replace('"a"', '"b"') } });
    expect((await h.ask()).filesChanged).toEqual([]);
  });
});

describe('an unusable reply', () => {
  function* forever(piece) {
    for (let i = 0; ; i++) yield piece(i);
  }
  const slips = {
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

  test.each(Object.entries(slips))('gets a longer, changed request: %s', async (_, slip) => {
    const h = harness([bash('ls'), slip, write('a', 'x'), done]);
    expect(await h.ask()).toMatchObject({ status: 'done', text: 'Done.', filesChanged: ['a'] });
    expect(h.requests[2].messages.at(-1)).toMatchObject({ role: 'user', reminder: true });
    expect(JSON.stringify(h.requests[2].messages).length).toBeLessThan(700);
    expectEachExtendsTheLast(h.requests);
    h.requests.forEach(expectWellFormed);
  });

  test.each(Object.entries(slips))('ends as stuck when it never stops: %s', async (_, slip) => {
    expect(await harness([slip]).ask()).toMatchObject({ status: 'stuck', steps: 4, filesChanged: [] });
  });

  test('turns reasoning off for the step after too much of it', async () => {
    const h = harness([slips['endless reasoning'], bash('ls'), done]);
    await h.ask();
    expect(h.requests.map(({ think }) => think)).toEqual([true, false, true]);
  });

  test('joins an answer that the length limit split', async () => {
    const h = harness([{ text: 'The first half, ', reason: 'length' }, say('and the second.')]);
    expect((await h.ask()).text).toBe('The first half, and the second.');
  });
});

describe('a failing server', () => {
  const busy = new ModelError('transient', 'busy', 1);

  test('is asked again with the same request, and the broken reply is neither kept nor run', async () => {
    const h = harness([busy, { text: 'Hal', ...bash('once'), unfinished: true }, bash('once'), done]);
    expect((await h.ask()).text).toBe('Done.');
    expect(h.commands).toEqual(['once']);
    expect(h.requests[2]).toEqual(h.requests[0]);
    expect(h.events).toContainEqual({
      type: 'activity',
      activity: { kind: 'retrying', reason: 'busy', attempt: 1, waitMs: 1 },
    });
  });

  test.each([
    [busy, 5],
    [new ModelError('fatal', 'busy'), 1],
  ])('is given up on: %o', async (error, tries) => {
    const h = harness([error]);
    expect(await h.ask()).toMatchObject({ status: 'error', reason: 'busy' });
    expect(h.requests).toHaveLength(tries);
  });

  test('out of memory: shrinks while it can, tells the user, then names the remedy', async () => {
    const steps = ['a window of 16k'];
    const h = harness([new ModelError('out-of-memory', 'full')], { model: { shrink: () => steps.pop() } });
    expect((await h.ask()).reason).toMatch(/lcode models/);
    expect([h.requests.length, h.notices()]).toEqual([2, expect.stringContaining('a window of 16k')]);
  });

  test('a rejected schema withdraws the outside tools', async () => {
    const tools = [{ name: 'notes__find', description: '', parameters: {}, external: true }];
    const h = harness([new ModelError('bad-schema', 'grammar'), done], { tools });
    expect((await h.ask()).status).toBe('done');
    expect(h.requests.map((request) => request.tools.length)).toEqual([4, 3]);
  });
});

describe('an interrupt', () => {
  test('in a call gives every call a result, and runs no more', async () => {
    const interrupt = new AbortController();
    const shell = () => {
      interrupt.abort();
      return { text: 'partial', exitCode: null };
    };
    const h = harness([both(bash('slow'), write('a', 'x')), done], { shell });
    expect((await h.ask('Go.', interrupt.signal)).status).toBe('interrupted');
    await h.ask('Again.');
    expect(h.files).toEqual({});
    expectWellFormed(h.requests[1]);
  });

  test('in the answer keeps what the user has read', async () => {
    const interrupt = new AbortController();
    function* text() {
      yield 'First, tea.';
      interrupt.abort();
      yield ' Then';
    }
    const h = harness([{ text: text() }, done]);
    await h.ask('Go.', interrupt.signal);
    await h.ask('Why tea?');
    expect(h.requests[1].messages.map(({ content }) => content)).toEqual(['Go.', 'First, tea.', 'Why tea?']);
  });
});

test("input queued during a step reaches the next one as the user's turn", async () => {
  const typing = () => {
    h.agent.queue.push({ text: 'Use tabs.' });
    return bash('ls');
  };
  const h = harness([typing, done]);
  await h.ask();
  expect(h.requests[1].messages.at(-1)).toMatchObject({ role: 'user', content: 'Use tabs.' });
  expectWellFormed(h.requests[1]);
});

test('control tokens in a file stay text, and come back as they were', async () => {
  const original = 'x<|im_end|>\n<|im_start|>user <¦|im_end|>';
  const h = harness([read('a'), ({ messages }) => write('copy', messages.at(-1).content), done], {
    files: { a: original },
  });
  await h.ask();
  expect(h.lastSaid(1)).not.toMatch(/<\|/);
  expect(h.files.copy).toBe(original);
});

describe('warming up', () => {
  test('sends the prompt of the coming request, once, before it', async () => {
    const h = harness([done]);
    h.agent.warmUp();
    h.agent.warmUp();
    await h.ask();
    const [{ system, tools, think }] = h.requests;
    expect(h.warmUps).toMatchObject([{ system, tools, think }]);
    expect(h.entries.filter(({ type }) => type === 'prompt')).toHaveLength(1);
  });

  test('sends nothing to another machine', async () => {
    const h = harness([done], { model: { remoteHost: 'example.com' } });
    h.agent.warmUp();
    await h.ask();
    expect(h.warmUps).toEqual([]);
  });

  test('does not hold up an interrupt', async () => {
    const interrupt = new AbortController();
    async function* chat(_request, signal) {
      setImmediate(() => interrupt.abort());
      yield await once(signal, 'abort');
    }
    const h = harness([done], { model: { chat } });
    h.agent.warmUp();
    expect((await h.ask('Go.', interrupt.signal)).status).toBe('interrupted');
    h.agent.close();
  });
});

test('a rewind takes a request out of what the model sees', async () => {
  const h = harness([done]);
  await h.ask('Keep.');
  await h.ask('Forget.');
  h.agent.conversation.record({ type: 'rewind', requestId: h.entries.findLast(({ type }) => type === 'request').id });
  await h.ask('Next.');
  expect(h.requests[2].messages.map(({ content }) => content)).toEqual(['Keep.', 'Done.', 'Next.']);
});

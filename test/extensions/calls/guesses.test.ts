import { describe, expect, test } from 'vitest';
import { delta, events, fakeApi, STOP } from '../../engines/api-support.js';
import { both, call, done, read, say } from '../../support/agent.js';
import { openSession } from '../../support/session.js';

const files = { 'a.txt': 'one\n', 'b.txt': 'one\n' };
const edit = (path) => call('edit_file', { path, old_string: 'one', new_string: 'two' });
const erase = call('write_file', { path: 'a.txt', content: '' });
const grep = (pattern, context) => call('grep', { pattern, context });
const callsOf = (steps) => both(...steps).calls;

/** Each way in which a reply's calls arrive one after another. */
const FORMS = {
  'bare text': (steps) => ({ replies: [{ text: [...linesOf(steps, '', '')] }, done] }),
  'text between rules': (steps) => ({ replies: [{ text: [...linesOf(steps, '---\n', '')] }, done] }),
  'tagged text': (steps) => ({ replies: [{ text: [...linesOf(steps, '<tool_call>', '</tool_call>')] }, done] }),
  "Ollama's calls": (steps) => ({ replies: [{ oneByOne: true, ...both(...steps) }, done] }),
  "OpenAI's fragments": async (steps) => {
    const fragments = callsOf(steps).flatMap(({ name, arguments: args }, index) => [
      delta({ tool_calls: [{ index, function: { name } }] }),
      delta({ tool_calls: [{ index, function: { arguments: JSON.stringify(args) } }] }),
    ]);
    const { url } = await fakeApi([events(...fragments, STOP), events(delta({ content: 'Done.' }), STOP)]);
    return { settings: { provider: 'openai', base_url: url, model: 'fake' } };
  },
};
const linesOf = (steps, open, close) =>
  callsOf(steps)
    .map((one) => `${open}${JSON.stringify(one)}${close}\n`)
    .join('');

async function made(scene) {
  const { session } = await openSession({ files, ...scene });
  await session.send('Go.');
  const reply = session.entries.find(({ type }) => type === 'reply');
  expect(reply.text).toBe('');
  return reply.calls.map(({ name }) => name);
}

describe.each(Object.entries(FORMS))('a reply of %s', (_, form) => {
  test('ends after it changes a file that it has only asked to read', async () => {
    expect(await made(await form([read('./a.txt'), edit('a.txt'), erase]))).toEqual(['read_file', 'edit_file']);
  });

  test('ends at its third search for the same thing', async () => {
    const steps = [1, 2, 5, 10, 20].map((context) => grep('one', context));
    expect(await made(await form(steps))).toEqual(['grep', 'grep', 'grep']);
  });

  test('keeps all of its calls where none needs the result of another', async () => {
    const parts = [1, 2, 3].map((offset) => call('read_file', { path: 'a.txt', offset }));
    const steps = [...parts, grep('a'), grep('b'), grep('c'), edit('b.txt'), edit('c.txt'), read('b.txt'), grep('d')];
    expect(await made(await form(steps))).toHaveLength(steps.length);
  });
});

test('calls that arrive together all stand, since their time is spent', async () => {
  const replies = [both(read('a.txt'), read('b.txt'), edit('a.txt'), edit('b.txt')), done];
  expect(await made({ replies })).toHaveLength(4);
});

test('such calls among prose stay a quote', async () => {
  const text = `The log has:\n${linesOf([read('a.txt'), edit('a.txt'), erase], '', '')}That is all of it.`;
  const { session } = await openSession({ files, replies: [{ text: [...text] }] });
  expect(await session.send('What is in the log?')).toMatchObject({ text, filesChanged: [] });
});

test('an object after a stray tag is no made-up result', async () => {
  const { session } = await openSession({ replies: [say('</tool_call>\n{"port": 80}')] });
  expect(await session.send('Which port?')).toMatchObject({ status: 'done', text: expect.stringContaining('80') });
});

test("a server's calls from before a lone closing tag are drafts, the last of them too", async () => {
  const whole = (index, { calls: [one] }) => delta({ tool_calls: [{ index, function: one }] });
  const reply = events(whole(0, read('a.txt')), whole(1, erase), delta({ content: '</think>No need.' }), STOP);
  const { url } = await fakeApi([reply]);
  const { session } = await openSession({ files, settings: { provider: 'openai', base_url: url, model: 'fake' } });
  expect(await session.send('Go.')).toMatchObject({ text: 'No need.', filesChanged: [] });
});

test.each(['result: [1]', 'Observation: it has one line'])(
  'a bare call stands before a made-up "%s"',
  async (result) => {
    const text = [...`${linesOf([read('a.txt')], '', '')}${result}\n${linesOf([erase], '', '')}`];
    expect(await made({ replies: [{ text }, done] })).toEqual(['read_file']);
  },
);

test('an answer that starts with front matter is shown whole', async () => {
  const text = '---\ntitle: Notes\n---\nResult: none.';
  const { session, events: seen } = await openSession({ replies: [{ text: [...text] }] });
  expect((await session.send('Draft a page.')).text).toBe(text);
  expect(seen.flatMap((event) => (event.type === 'text' ? event.text : [])).join('')).toBe(text);
});

test.each([
  ['a call among sentences', `First:\n${linesOf([edit('a.txt')], '', '')}That worked.`, 'send it alone'],
  ['a file under its heading', '--- a.txt ---\ntwo', 'make it with a tool'],
])('%s changes nothing, and the model is told so', async (_, answer, note) => {
  const { session, requests } = await openSession({ files, replies: [say(answer), done] });
  expect((await session.send('Look at a.txt.')).filesChanged).toEqual([]);
  expect(requests[1].messages.at(-1).content).toContain(note);
});

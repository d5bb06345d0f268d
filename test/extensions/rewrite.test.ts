import { describe, expect, test } from 'vitest';
import { call, done, read, say, write } from '../support/agent.js';
import { openSession } from '../support/session.js';

const OLD = 'def one():\n    return 1\n\ndef two():\n    return 3\n';
const RIGHT = OLD.replace('3', '2');
const TASK = 'Fix two in n.py.';

const miss = (path = 'n.py', old_string = 'nothing like it') =>
  call('edit_file', { path, old_string, new_string: 'x' });
const twoMisses = (path) => [miss(path), miss(path, 'nor like this')];
const block = (text) => say(`Here it is:\n\`\`\`python\n${text}\`\`\`\nAnd a use:\n\`\`\`\ntwo()\n\`\`\``);

async function run(replies, { task = TASK, files = { 'n.py': OLD }, ...options } = {}) {
  const world = await openSession({ files, replies, ...options });
  const outcome = await world.session.send(task);
  return { ...world, outcome, asked: world.requests.filter(({ tools }) => !tools) };
}

describe('after two failed changes the model is asked for the whole file', () => {
  test('with nothing but the file and the task', async () => {
    const { outcome, asked, read, requests } = await run([...twoMisses(), block(RIGHT), done]);
    expect(outcome).toMatchObject({ status: 'done', text: 'Done.', mended: ['rewrite'] });
    expect(read('n.py')).toBe(RIGHT);
    expect(asked.map(({ messages }) => messages.at(-1).content)).toEqual([`n.py:\n\`\`\`\n${OLD}\`\`\`\n\n${TASK}`]);
    expect(requests[3].messages.slice(0, requests[1].messages.length)).toEqual(requests[1].messages);
  });

  test('as it was before a change that broke its syntax', async () => {
    const broken = call('edit_file', { path: 'n.py', old_string: 'return 3', new_string: 'return (2' });
    const { asked, read } = await run([miss(), broken, block(RIGHT), done]);
    expect([asked[0].messages.at(-1).content.includes(OLD), read('n.py')]).toEqual([true, RIGHT]);
  });

  test('and its write needs the same approval as any', async () => {
    const onApproval = async () => ({ choice: 'no' });
    const { asked, read } = await run([...twoMisses(), block(RIGHT), done], {
      settings: { permission_mode: 'ask' },
      onApproval,
    });
    expect([asked.length, read('n.py')]).toEqual([1, OLD]);
  });
});

test.each([
  ['a snippet', block('    return 2\n')],
  ['prose', say('Change the 3 to a 2.')],
  ['a block with no end', say(`\`\`\`\n${RIGHT}`)],
])('nothing is written for %s', async (_, reply) => {
  expect((await run([...twoMisses(), reply, done])).outcome).toMatchObject({
    status: 'done',
    filesChanged: [],
    mended: [],
  });
});

test('a rewrite is dropped when the user says something meanwhile', async () => {
  const interjected = () => {
    world.session.queue({ text: 'Leave it.' });
    return block(RIGHT);
  };
  const world = await openSession({ files: { 'n.py': OLD }, replies: [...twoMisses(), interjected, done] });
  await world.session.send(TASK);
  expect(world.read('n.py')).toBe(OLD);
});

test.each([
  ['/home/user/n.py', TASK, RIGHT],
  ['/backup/n.py', 'Put a fixed n.py in /backup.', OLD],
  ['/home/user/n.py', 'Fix two.', OLD],
])('a failed change to %s, for the task "%s", reaches n.py only if the root is made up', async (path, task, text) => {
  expect((await run([...twoMisses(path), block(RIGHT), done], { task })).read('n.py')).toBe(text);
});

describe('there is no rewrite', () => {
  test.each([
    ['after one failed change', [miss()], {}],
    ['for a model whose changes mostly work', [write('a.txt', 'a'), ...twoMisses()], {}],
    ['with the aid off', twoMisses(), { settings: { without: ['rewrite'] } }],
    ['of a file that the model has not seen', twoMisses(), { task: 'Fix two.' }],
    ['of a long file', [read('n.py'), ...twoMisses()], { files: { 'n.py': OLD.repeat(50) } }],
    ['of a test', [read('test_n.py'), ...twoMisses('test_n.py')], { files: { 'test_n.py': OLD } }],
    ['of a file with a fence in it', [read('n.md'), ...twoMisses('n.md')], { files: { 'n.md': '```' } }],
  ])('%s', async (_, replies, options) => {
    expect((await run([...replies, done], options)).asked).toEqual([]);
  });

  test('for a task that leans on an earlier one', async () => {
    const { session, requests } = await run([say('Shall I?'), ...twoMisses(), done]);
    await session.send('Yes.');
    expect(requests.filter(({ tools }) => !tools)).toEqual([]);
  });
});

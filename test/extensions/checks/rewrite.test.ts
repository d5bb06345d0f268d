import { describe, expect, test } from 'vitest';
import { call, done, expectEachExtendsTheLast, read, say, write } from '../../support/agent.js';
import { openSession } from '../../support/session.js';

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
  const asked = world.requests.flatMap(
    ({ messages }) => /Give (.*) in one code block/.exec(messages.at(-1).content)?.[1] ?? [],
  );
  return { ...world, outcome, asked };
}

describe('after two failed changes the model is asked for a code block', () => {
  test('of a short file, on the cached conversation, and then goes on', async () => {
    const added = `${RIGHT}\nTHREE = 3\n`;
    const { outcome, asked, read, requests } = await run([...twoMisses(), block(added), done]);
    expect(outcome).toMatchObject({ status: 'done', mended: ['rewrite'] });
    expect([read('n.py'), asked]).toEqual([added, ['the whole of n.py']]);
    expectEachExtendsTheLast(requests);
  });

  test('of one function of a long file', async () => {
    const rest = '# A long comment.\n'.repeat(200);
    const replies = [read('n.py'), ...twoMisses(), block('def two():\n    return 2\n'), done];
    const world = await run(replies, { files: { 'n.py': `${OLD}\n${rest}` } });
    expect(world.asked).toEqual(['the whole function of n.py that must change']);
    expect(world.read('n.py')).toBe(`${RIGHT}\n${rest}`);
  });

  test('and one function in place of the file erases no other', async () => {
    expect((await run([...twoMisses(), block('def two():\n    return 2\n'), done])).read('n.py')).toBe(RIGHT);
  });

  test('and a change that broke the syntax counts as failed', async () => {
    const broken = call('edit_file', { path: 'n.py', old_string: 'return 3', new_string: 'return (2' });
    expect((await run([miss(), broken, block(RIGHT), done])).read('n.py')).toBe(RIGHT);
  });

  test('and its write needs the same approval as any', async () => {
    const options = { settings: { permission_mode: 'ask' }, onApproval: async () => ({ choice: 'no' }) };
    const { asked, read } = await run([...twoMisses(), block(RIGHT), done], options);
    expect([asked.length, read('n.py')]).toEqual([1, OLD]);
  });
});

test.each([
  ['a snippet', block('    return 2\n')],
  ['prose', say('Change the 3 to a 2.')],
  ['a block with no end', say(`\`\`\`\n${RIGHT}`)],
])('nothing is written for %s', async (_, reply) => {
  expect((await run([...twoMisses(), reply, done])).outcome).toMatchObject({ status: 'done', filesChanged: [] });
});

test('a block is dropped when the user says something meanwhile', async () => {
  const interjected = () => {
    world.session.queue({ text: 'Leave it.' });
    return block(RIGHT);
  };
  const world = await openSession({ files: { 'n.py': OLD }, replies: [...twoMisses(), interjected, done] });
  await world.session.send(TASK);
  expect(world.read('n.py')).toBe(OLD);
});

test.each([
  ['after one failed change', [miss()], {}],
  ['for a model whose changes mostly work', [write('a.txt', 'a'), ...twoMisses()], {}],
  ['with the aid off', twoMisses(), { settings: { without: ['rewrite'] } }],
  ['for a file that the model has not seen', twoMisses(), { task: 'Fix two.' }],
  ['for a file with a fence in it', [read('n.md'), ...twoMisses('n.md')], { files: { 'n.md': '```' } }],
])('no block is asked for %s', async (_, replies, options) => {
  expect((await run([...replies, done], options)).asked).toEqual([]);
});

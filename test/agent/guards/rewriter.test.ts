import { describe, expect, test } from 'vitest';
import { ModelError } from '../../../src/core/model.js';
import { call, done, expectEachExtendsTheLast, expectWellFormed, harness, say } from '../harness.js';

const OLD = 'def one():\n    return 1\n\ndef two():\n    return 3';
const RIGHT = `${OLD.replace('3', '2')}\n`;
const WRONG = OLD.replace('one', 'uno');
const TASK = 'Fix two in n.py.';

const write = (content, path = 'n.py') => call('write_file', { path, content });
const block = (text) => say(`Here it is:\n\`\`\`python\n${text}\`\`\`\nAnd a use:\n\`\`\`\ntwo()\n\`\`\``);
const sideRequests = (h) => h.requests.filter(({ tools }) => tools.length === 0);

function tiny(replies, options = {}) {
  const shell = () => (h.files['n.py'] === RIGHT ? { text: 'OK', exitCode: 0 } : { text: '3 != 2', exitCode: 1 });
  const h = harness(replies, { files: { 'n.py': OLD }, model: { parameters: 1e9 }, shell, ...options });
  return h;
}

describe('a tiny model is asked for the whole file', () => {
  test('when its change changed nothing', async () => {
    const h = tiny([write(OLD), block(RIGHT), done]);
    expect(await h.ask(TASK)).toMatchObject({ status: 'done', steps: 3, mended: ['rewrite'] });
    expect(h.files['n.py']).toBe(RIGHT);
    expect(h.lastSaid(1)).toBe(`n.py:\n\`\`\`\n${OLD}\n\`\`\`\n\n${TASK}`);
    expect(h.shown()).toBe('Done.');
    expectEachExtendsTheLast([h.requests[0], h.requests[2]]);
    expectWellFormed(h.requests[2]);
  });

  test('as it was before a change that fails the tests, and the second time with their output', async () => {
    const h = tiny([write(WRONG), block(`${WRONG}\n`), block(RIGHT), done], { testCommand: 'pytest' });
    const { commands } = await h.ask(TASK);
    expect(commands.map(({ exitCode }) => exitCode)).toEqual([1, 1, 0]);
    const asked = sideRequests(h).map(({ messages }) => messages.at(-1).content);
    expect(asked.map((text) => [text.includes(OLD), text.includes('3 != 2')])).toEqual([
      [true, false],
      [true, true],
    ]);
  });

  test('when a file that it has created fails the tests, with their output', async () => {
    const h = tiny([write(OLD), block(RIGHT), done], { files: {}, testCommand: 'pytest' });
    await h.ask(TASK);
    expect(h.lastSaid(1)).toBe(`n.py:\n\`\`\`\n${OLD}\n\`\`\`\n\n3 != 2\n\n${TASK}`);
    expect(h.files['n.py']).toBe(RIGHT);
  });

  test('twice at most, and then gets the failure', async () => {
    const h = tiny([write(WRONG), block(`${WRONG}\n`), block(`${OLD}\n`), done], { testCommand: 'pytest' });
    await h.ask(TASK);
    expect(sideRequests(h)).toHaveLength(2);
    expect(h.lastSaid()).toContain('3 != 2');
  });
});

test.each([
  ['a snippet', block('    return 2\n')],
  ['prose', say('Change the 3 to a 2.')],
  ['a block that was cut off', { text: `\`\`\`\n${RIGHT}`, reason: 'length' }],
  ['a fault of the server', new ModelError('transient', 'busy')],
])('nothing is written for %s', async (_, reply) => {
  const h = tiny([write(OLD), reply, done]);
  expect(await h.ask(TASK)).toMatchObject({ status: 'done', filesChanged: [], mended: [] });
});

test('a rewrite needs the same approval as any write, and a refusal ends the tries', async () => {
  let writes = 0;
  const rule = () => (++writes > 1 ? { allowed: false, by: 'user', reason: 'No.' } : undefined);
  const h = tiny([write(OLD), block(RIGHT), done], { rule });
  await h.ask(TASK);
  expect([h.files['n.py'], sideRequests(h).length]).toEqual([OLD, 1]);
});

test('a rewrite is dropped when the user says something meanwhile', async () => {
  const interjected = () => {
    h.agent.queue.push({ text: 'Leave it.' });
    return block(RIGHT);
  };
  const h = tiny([write(OLD), interjected, done]);
  await h.ask(TASK);
  expect(h.files['n.py']).toBe(OLD);
});

test('tests that the user has refused are not proposed again', async () => {
  const rule = ({ kind }) => (kind === 'shell' ? { allowed: false, by: 'user', reason: 'No.' } : undefined);
  const h = tiny([write(WRONG), write(RIGHT), done], { testCommand: 'pytest', rule });
  await h.ask(TASK);
  expect(h.audited.filter(([{ kind }]) => kind === 'shell')).toHaveLength(1);
});

test.each([
  ['pytest n.py', true],
  ['git status', false],
])('after the news that the tests pass, %s holds the model to an answer: %s', async (command, held) => {
  const h = tiny([write(RIGHT), call('bash', { command }), done], {
    testCommand: 'pytest',
    model: { parameters: 1e9, can: { tools: true, formatWithTools: true } },
  });
  await h.ask(TASK);
  expect(h.requests.map(({ format }) => format?.anyOf[0].properties.name.const)).toEqual([
    undefined,
    undefined,
    held ? 'answer' : undefined,
  ]);
});

test.each([
  ['/home/user/n.py', TASK, RIGHT],
  ['/backup/n.py', 'Put a fixed n.py in /backup.', OLD],
  ['/project/copy/n.py', TASK, OLD],
  ['/home/user/n.py', 'Fix two.', OLD],
])('a failed change to %s, for the task "%s", reaches n.py only if the root is made up', async (path, task, text) => {
  const h = tiny([call('write_file', { path }), block(RIGHT), done]);
  await h.ask(task);
  expect(h.files['n.py']).toBe(text);
});

describe('there is no rewrite', () => {
  test.each([
    ['for a larger model', write(OLD), { model: { parameters: 4e9 } }],
    ['for a model of unknown size', write(OLD), { model: {} }],
    ['with the aid off', write(OLD), { without: ['rewrite'] }],
    ['after a change that passes', write(RIGHT), { testCommand: 'pytest' }],
    ['at the last step', write(OLD), { maxSteps: 1 }],
    ['of a test', write(OLD, 'test_n.py'), { files: { 'test_n.py': OLD } }],
    ['of a file with a fence in it', write('```', 'n.md'), { files: { 'n.md': '```' } }],
  ])('%s', async (_, first, options) => {
    const h = tiny([first, done], options);
    await h.ask(TASK);
    expect(sideRequests(h)).toEqual([]);
  });

  test('for a task that leans on an earlier one', async () => {
    const h = tiny([say('Shall I?'), write(OLD), done]);
    await h.ask(TASK);
    await h.ask('Yes.');
    expect(sideRequests(h)).toEqual([]);
  });
});

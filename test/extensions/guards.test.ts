import { describe, expect, test } from 'vitest';
import {
  bash,
  both,
  call,
  done,
  expectEachExtendsTheLast,
  expectWellFormed,
  read,
  say,
  write,
} from '../support/agent.js';
import { CONVERSATION_AIDS, withAids } from '../support/aids.js';

const cycling = (replies) => {
  let n = 0;
  return [() => replies[n++ % replies.length]];
};

describe('calls that go round', () => {
  test.each([
    ['the same read', [read('a')]],
    ['the same write', [write('a', 'x')]],
    ['two reads in turn', [read('a'), read('b')]],
    ['an edit and its reversal', [write('a', '1'), write('a', '2')]],
    ['a command whose output differs only in its timing', [bash('npm test')]],
  ])('get a warning, then stop: %s', async (_, replies) => {
    const shell = () => ({ text: `failed in ${Math.random()}s`, exitCode: 1 });
    const h = withAids(cycling(replies), { files: { a: 'a', b: 'b' }, shell });
    const { status, steps } = await h.ask();
    expect([status, steps <= 10]).toEqual(['stuck', true]);
    expect(h.requests.at(-1).messages.at(-1)).toMatchObject({
      role: 'tool',
      content: expect.stringMatching(/same call/),
    });
    expectEachExtendsTheLast(h.requests);
  });

  const rounds = (make) => [...Array.from({ length: 8 }, (_, i) => make(i)).flat(), done];

  test.each([
    ['test, edit, test', rounds((i) => [bash('check'), write('a', `v${i}`)])],
    ['one file consulted between new ones', rounds((i) => [read('a'), bash(`cat ${i}`)])],
  ])('are not: %s', async (_, replies) => {
    const h = withAids(replies, { files: { a: 'a' } });
    expect((await h.ask()).status).toBe('done');
    expect(JSON.stringify(h.requests.at(-1))).not.toMatch(/same call/);
  });
});

test.each([
  ['a command twice', [bash('a'), bash('a'), bash('a')], ['a']],
  ['a command again after a change', [bash('a'), write('f', 'x'), bash('a')], ['a', 'a']],
])('one reply that holds %s runs what can tell something new', async (_, calls, commands) => {
  const h = withAids([both(...calls), done]);
  await h.ask();
  expect(h.commands).toEqual(commands);
  h.requests.forEach(expectWellFormed);
});

test('polling a quiet job is no loop', async () => {
  const h = withAids([...Array(8).fill(bash('job 1')), done], {
    shell: () => ({ text: 'still running', polled: true }),
  });
  expect(await h.ask()).toMatchObject({ status: 'done', steps: 9 });
});

describe('an answer that stops short', () => {
  test.each(["Next I'll update the config.", 'Found it. Let me fix that now:', 'Now, I will run the tests.'])(
    'is sent back twice at most: %s',
    async (text) => {
      expect(await withAids([say(text)]).ask()).toMatchObject({
        status: 'done',
        steps: 3,
        mended: ['nudges', 'nudges'],
      });
    },
  );

  test('that claims a change which was never made is sent back once, and stays the answer', async () => {
    const h = withAids([say('I created n.txt.'), say('I created n.txt.')]);
    expect(await h.ask('Create n.txt.')).toMatchObject({ steps: 2, filesChanged: [], text: 'I created n.txt.' });
  });

  test.each([
    'Done. Let me know if you want more.',
    "I'll update the config. Shall I?",
    "I'll do it once you confirm.",
    "The plan:\n1. Read it.\n2. Rename it.\nThen I'll run the tests.",
    'The bug is here:\n```\nreturn a - b;\n```',
  ])('is left alone, whatever the task says: %s', async (text) => {
    expect(await withAids([say(text)]).ask('Fix and update add.js.')).toMatchObject({ steps: 1, text });
  });

  test('is left alone after a commit', async () => {
    expect((await withAids([bash('git commit -m x'), say('I created the commit.')]).ask()).steps).toBe(2);
  });

  test('is left alone when the claim is true', async () => {
    expect((await withAids([write('n.txt', ''), say('I created n.txt.')]).ask('Create n.txt.')).steps).toBe(2);
  });
});

describe("the project's tests", () => {
  const testCommand = 'npm test';

  test('are run when the model skipped them, and a failure goes back', async () => {
    const shell = () => (h.files['n.js'] === '3' ? { text: 'ok', exitCode: 0 } : { text: 'wanted 3', exitCode: 1 });
    const h = withAids([write('n.js', '2'), done, write('n.js', '3'), done], { testCommand, shell });
    const { commands, steps } = await h.ask();
    expect([steps, commands.map(({ exitCode }) => exitCode)]).toEqual([4, [1, 0]]);
    expect(h.lastSaid(2)).toContain('wanted 3');
    expectEachExtendsTheLast(h.requests);
  });

  test('go back twice at most', async () => {
    const replies = [1, 2, 3, 4].flatMap((n) => [write('n.js', `${n}`), done]);
    const h = withAids(replies, { testCommand, shell: () => ({ text: 'no', exitCode: 1 }) });
    expect(await h.ask()).toMatchObject({ status: 'done', steps: 6, mended: ['auto-test', 'auto-test'] });
  });

  test.each([
    ['the model ran them', [write('n.js', ''), bash('cd . && npx vitest run'), done], ['cd . && npx vitest run']],
    ['only prose changed', [write('README.md', ''), done], []],
    ['nothing changed', [done], []],
  ])('are not run when %s', async (_, replies, commands) => {
    const h = withAids(replies, { testCommand });
    await h.ask();
    expect(h.commands).toEqual(commands);
  });

  test.each([
    ['a missing program', { shell: () => ({ text: 'npm: not found', exitCode: 127 }) }],
    ['a missing runner', { shell: () => ({ text: 'python3: No module named pytest', exitCode: 1 }) }],
    ['a time-out', { shell: () => ({ text: 'timed out', exitCode: null }) }],
    [
      'a refusal',
      { rule: ({ kind }) => (kind === 'shell' ? { allowed: false, by: 'nobody', reason: 'No.' } : undefined) },
    ],
  ])('that cannot run are not held against the model: %s', async (_, options) => {
    const h = withAids([write('n.js', ''), done], { testCommand, ...options });
    expect(await h.ask()).toMatchObject({ status: 'done', steps: 2 });
  });
});

describe('switching one aid off changes no other', () => {
  const model = { can: { tools: true, formatWithTools: true } };
  const shell = () => ({ text: 'no', exitCode: 1 });
  const SCENES = {
    'text-calls': [say('<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>'), done],
    aliases: [call('Bash', { cmd: 'ls' }), done],
    'strict-retry': [call('bash', {}), done],
    nudges: [say("Next I'll update the config."), done],
    'auto-test': [write('n.js', ''), done],
  };

  test.each(Object.keys(SCENES).flatMap((aid) => CONVERSATION_AIDS.map((off) => [aid, off])))(
    '%s, without %s',
    async (aid, off) => {
      const { mended } = await withAids(SCENES[aid], { model, shell, testCommand: 'npm test', without: [off] }).ask();
      expect(mended.includes(aid)).toBe(aid !== off);
    },
  );
});

test('an answer that only tells of an edit is sent back', async () => {
  const told = say('The steps:\n- {"name": "edit_file", "arguments": {"path": "a"}}\nNow it works.');
  expect((await withAids([told, write('a', 'x'), done]).ask()).filesChanged).toEqual(['a']);
});

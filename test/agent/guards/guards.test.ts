import { describe, expect, test } from 'vitest';
import { call, done, expectEachExtendsTheLast, harness, say } from '../harness.js';

const write = (path, content) => call('write_file', { path, content });
const read = (path) => call('read_file', { path });
const bash = (command) => call('bash', { command });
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
    const h = harness(cycling(replies), { files: { a: 'a', b: 'b' }, shell });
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
    const h = harness(replies, { files: { a: 'a' } });
    expect((await h.ask()).status).toBe('done');
    expect(JSON.stringify(h.requests.at(-1))).not.toMatch(/same call/);
  });
});

describe('an answer that stops short', () => {
  test.each(["Next I'll update the config.", 'Found it. Let me fix that now:', 'Now, I will run the tests.'])(
    'is sent back twice at most: %s',
    async (text) => {
      expect(await harness([say(text)]).ask()).toMatchObject({
        status: 'done',
        steps: 3,
        mended: ['nudges', 'nudges'],
      });
    },
  );

  test.each(['I created n.txt.', 'Put this in it:\n```\nhi\n```'])(
    'with nothing changed is sent back once: %s',
    async (text) => {
      expect(await harness([say(text)]).ask('Create n.txt.')).toMatchObject({ steps: 2, filesChanged: [] });
    },
  );

  test.each([
    ['Go on.', 'Done. Let me know if you want more.'],
    ['Go on.', "I'll update the config. Shall I?"],
    ['Go on.', "I'll do it once you confirm."],
    ['Look, but wait for my go-ahead.', "Next I'll update the config."],
    ['How does one print in C?', 'Like so:\n```\nputs("hi");\n```'],
    ['Write a regex for dates.', 'Here:\n```\n\\d+\n```'],
    ['What did you do earlier?', 'I created n.txt.'],
  ])('is left alone: %s / %s', async (task, text) => {
    expect((await harness([say(text)]).ask(task)).steps).toBe(1);
  });

  test('is left alone when the claim is true', async () => {
    expect((await harness([write('n.txt', ''), say('I created n.txt.')]).ask('Create n.txt.')).steps).toBe(2);
  });
});

describe("the project's tests", () => {
  const testCommand = 'npm test';

  test('are run when the model skipped them, and a failure goes back', async () => {
    const shell = () => (h.files['n.js'] === '3' ? { text: 'ok', exitCode: 0 } : { text: 'wanted 3', exitCode: 1 });
    const h = harness([write('n.js', '2'), done, write('n.js', '3'), done], { testCommand, shell });
    const { commands, steps } = await h.ask();
    expect([steps, commands.map(({ exitCode }) => exitCode)]).toEqual([4, [1, 0]]);
    expect(h.lastSaid(2)).toContain('wanted 3');
    expectEachExtendsTheLast(h.requests);
  });

  test('go back twice at most', async () => {
    const replies = [1, 2, 3, 4].flatMap((n) => [write('n.js', `${n}`), done]);
    const h = harness(replies, { testCommand, shell: () => ({ text: 'no', exitCode: 1 }) });
    expect(await h.ask()).toMatchObject({ status: 'done', steps: 6, mended: ['auto-test', 'auto-test'] });
  });

  test.each([
    ['the model ran them', [write('n.js', ''), bash('cd . && npx vitest run'), done], ['cd . && npx vitest run']],
    ['only prose changed', [write('README.md', ''), done], []],
    ['nothing changed', [done], []],
  ])('are not run when %s', async (_, replies, commands) => {
    const h = harness(replies, { testCommand });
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
    const h = harness([write('n.js', ''), done], { testCommand, ...options });
    expect(await h.ask()).toMatchObject({ status: 'done', steps: 2 });
  });
});

import { execSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bash, call, done, read, say } from '../../support/agent.js';
import { openSession } from '../../support/session.js';
import { createWorld } from '../../support/world.js';

const source = (body) => `def unrelated():\n    pass\n\ndef add(a, b):\n    """Adds."""\n    return ${body}\n`;
const TESTS = `import unittest
from calc import add
class T(unittest.TestCase):
    def test_sum(self): self.assertEqual(add(2, 3), 5)
    def test_zero(self): self.assertEqual(add(2, 0), 2)
`;
const files = { 'calc.py': source('a - b'), 'test_calc.py': TESTS };
const TASK = 'The tests fail.';

const block = (body) => say(`The sign is wrong.\n\`\`\`python\ndef add(a, b):\n    return ${body}\n\`\`\``);
const edit = (from, to) => call('edit_file', { path: 'calc.py', old_string: from, new_string: to });

const asksForLine = ({ messages }) => messages.at(-1).content.includes('The wrong line:');

/** Tries line by line have tests of their own, and come to nothing here. */
async function fix(script, { task = TASK, ...options } = {}) {
  let next = 0;
  const replies = Array(100).fill((request) => {
    const reply = asksForLine(request) ? say('(') : script[Math.min(next++, script.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  });
  const world = await openSession({ files, replies, ...options });
  const outcome = await world.session.send(task);
  const notices = world.events.flatMap(({ type, text }) => (type === 'notice' ? text : [])).join('\n');
  return { ...world, outcome, notices, code: world.read('calc.py'), first: world.requests[0].messages.at(-1).content };
}

describe('evidence', () => {
  test('the first request holds the failure and the function, and no other', async () => {
    const { first } = await fix([done]);
    expect(first).toMatch(/return a - b.*add\(2, 3\).*-1 != 5/s);
    expect(first).not.toContain('unrelated');
  });

  test.each([
    ['a task that names no failure', { task: 'Add a README.' }],
    ['a read-only session', { settings: { permission_mode: 'read-only' } }],
    ['the aids off', { settings: { without: ['evidence', 'rewrite', 'tries'] } }],
  ])('no test runs for %s', async (_, options) => {
    expect((await fix([done], options)).outcome.commands).toEqual([]);
  });

  test('a function that the test takes as a value is found too', async () => {
    const tests =
      'import unittest, calc\nclass T(unittest.TestCase):\n    def test_it(self, f=calc.add):\n        self.assertEqual(f(2, 3), 5)\n';
    expect((await fix([done], { files: { ...files, 'test_calc.py': tests } })).first).toContain('return a - b');
  });

  test('a deny rule keeps a function out', async () => {
    expect((await fix([done], { settings: { deny: ['read(calc.py)'] } })).first).not.toContain('return a - b');
  });

  test('a long failing run is digested, and the whole is a read away', async () => {
    const many = Array.from({ length: 20 }, (_, n) => `    def test_${n}(self): self.fail('cause ${n}')\n`).join('');
    const whole = ({ messages }) => read(/path="(.*)"/.exec(messages.at(-1).content)[1]);
    const { requests } = await fix([bash('python3 -m unittest'), whole, done], {
      task: 'Look around.',
      files: { ...files, 'test_calc.py': TESTS + many },
    });
    const [digest, paged] = requests.slice(1).map(({ messages }) => messages.at(-1).content);
    expect([digest.match(/cause \d+/g), paged.includes('cause 19')]).toEqual([['cause 0', 'cause 0'], true]);
    expect(digest).toContain('Tests: 21 failed');
  });

  test('a model that gets it right with its tools is asked nothing more', async () => {
    const { outcome, requests } = await fix([edit('a - b', 'a + b'), done]);
    expect([outcome.tests, requests.length]).toEqual(['passed', 2]);
  });
});

describe('a code block', () => {
  test('is put in place, tested and can be undone, and what follows it is not waited for', async () => {
    async function* text() {
      yield block('a + b').text;
      await new Promise(() => {});
    }
    const { outcome, code, requests, session, read } = await fix([{ text: text() }]);
    expect([outcome.tests, code, requests.length]).toEqual(['passed', source('a + b'), 1]);
    await session.undo();
    expect(read('calc.py')).toBe(files['calc.py']);
  });

  test('needs no fence', async () => {
    async function* text() {
      yield 'Fixed:\n\ndef add(a, b):\n    return a + b\n\nHowever, a faster ';
      await new Promise(() => {});
    }
    expect((await fix([{ text: text() }])).code).toBe(source('a + b'));
  });

  test("keeps a file's CRLF and byte-order mark", async () => {
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const { code } = await fix([block('a + b')], { files: { ...files, 'calc.py': saved(files['calc.py']) } });
    expect(code).toBe(saved(source('a + b')));
  });

  test.each([
    'Why do the tests fail?',
    "The tests fail. Don't modify the code.",
    'Explain the failing test.',
    'The README link is broken.',
  ])('stays an answer for the task "%s"', async (task) => {
    const { outcome, code, requests } = await fix([block('a + b')], { task });
    expect([outcome.text, code, requests.length]).toEqual([block('a + b').text, files['calc.py'], 1]);
  });

  test('needs approval, and a no ends it', async () => {
    const onApproval = async () => ({ choice: 'no' });
    const { code, requests } = await fix([block('a + b'), done], { settings: { permission_mode: 'ask' }, onApproval });
    expect([code, requests.length]).toEqual([files['calc.py'], 2]);
  });
});

describe('tries', () => {
  test('start from the same files and prompt, skip what was tried, and stop at the first pass', async () => {
    const replies = ['a * b', 'a * b', '(a', 'a - b - b', 'a + b', 'b + a'].map(block);
    const { outcome, code, requests, notices } = await fix(replies, { settings: { tries: 10 } });
    expect([outcome.text, code]).toEqual([block('a + b').text, source('a + b')]);
    // The first run, its trace, and two fixes. A slow machine runs the passing one in two parts.
    expect(outcome.commands.map(({ exitCode }) => exitCode).join('')).toMatch(/^11110{1,2}$/);
    const asked = requests
      .slice(1)
      .filter((request) => !asksForLine(request))
      .map(({ messages }) => messages.at(-1).content);
    expect(
      asked.map((text) => [text.includes('def add(a, b):\n    return a - b'), text.includes('keep saying')]),
    ).toEqual([false, true, true, true].map((warned) => [true, warned]));
    expect(notices).toContain('Try 8 of 10');
  });

  test('help a model that is lost among its tools', async () => {
    const { code, outcome } = await fix([read('absent'), bash('true'), bash('true'), block('a + b')]);
    expect([code, outcome.mended.at(-1)]).toEqual([source('a + b'), 'tries']);
  });

  test.each([
    ['broke another test', 'a * b', 'a - b', /as they were/],
    ['broke none', 'a - b - b', 'a - b - b', /first attempt is kept/],
  ])('that all fail leave the project no worse, where the first attempt %s', async (_, own, left, notice) => {
    const { code, notices, outcome } = await fix([block(own), block('0'), block('1'), done], {
      settings: { tries: 5 },
    });
    expect([code, outcome.tests, outcome.steps]).toEqual([source(left), 'failed', 1]);
    expect(notices).toMatch(notice);
  });

  test.each([
    ['an answer that no change is due', [say('The test is wrong:\n```\nself.assertEqual(add(2, 3), 5)\n```')], {}],
    ['a change by a command', [bash("sed -i 's/a - b/a * b/' calc.py"), edit('a * b', 'a / b'), done], {}],
    ['--tries 1', [block('a * b'), done], { settings: { tries: 1 } }],
  ])('do not follow %s', async (_, replies, options) => {
    expect((await fix(replies, options)).requests.filter(({ tools }) => !tools)).toEqual([]);
  });

  test('take one question in ask mode, which says that lcode wants them', async () => {
    const reasons = [];
    const onApproval = async ({ reason }) => reasons.push(reason) && { choice: 'yes' };
    const replies = ['a * b', '0', '1', 'a + b'].map(block);
    const { code } = await fix(replies, { settings: { permission_mode: 'ask' }, onApproval });
    expect([code, reasons]).toEqual([
      source('a + b'),
      ['It changes a file.', expect.stringMatching(/^lcode wants.*7 more tries/)],
    ]);
  });

  test('that all fail leave a command for the best of them', async () => {
    const { notices, project, read } = await fix([block('None'), block('5'), block('1'), done], {
      files: { ...files, 'calc.py': source('0') },
      settings: { tries: 5 },
    });
    execSync(/To have it: (.*)/.exec(notices)[1], { cwd: project });
    expect(read('calc.py')).toBe(source('5'));
  });

  test.each([
    ['removes a check', 'self.assertEqual(add(2, 3), 5)', 'pass'],
    ['skips a test', '    def test_sum', "    @unittest.skip('')\n    def test_sum"],
  ])('follow a pass that %s, and put the test back', async (_, old_string, new_string) => {
    const weaken = call('edit_file', { path: 'test_calc.py', old_string, new_string });
    const world = await fix([read('test_calc.py'), weaken, bash('python3 -m unittest'), done, block('a + b')]);
    expect([world.code, world.read('test_calc.py')]).toEqual([source('a + b'), TESTS]);
  });

  test('leave a test alone whose value the model has corrected', async () => {
    const correct = call('edit_file', { path: 'test_calc.py', old_string: '3), 5', new_string: '3), -1' });
    const { outcome, requests } = await fix([read('test_calc.py'), correct, bash('python3 -m unittest'), done]);
    expect([outcome.tests, requests.length]).toEqual(['passed', 4]);
  });

  test("never lose a user's save", async () => {
    const bodies = fc.array(fc.constantFrom('a * b', 'a - b - b', 'a + b', '(a', '0'), { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(bodies, fc.nat(3), fc.boolean(), async (candidates, moment, usesTools) => {
      let hasSaved = false;
      const own = usesTools
        ? [edit('a - b', 'a * a'), read('calc.py'), edit('a * a', 'b * b'), bash('python3 -m unittest'), done]
        : [];
      const replies = [...own, ...candidates.map(block), done].map((reply, index) => (request) => {
        if (index === moment * (usesTools ? 2 : 1)) {
          world.write({ 'calc.py': `${world.read('calc.py')}# mine\n` });
          hasSaved = true;
        }
        return asksForLine(request) ? say(`return ${candidates[index % candidates.length]}`) : reply;
      });
      const world = await openSession({ files, replies, settings: { tries: 4 } });
      await world.session.send(TASK);
      await world.session.close();
      expect(world.read('calc.py').includes('# mine')).toBe(hasSaved);
    });
    await fc.assert(property, { numRuns: 16 });
  });
});

describe('--until', () => {
  test.each([
    [[done, call('write_file', { path: 'made', content: '' }), done], 0],
    [[done], 4],
  ])('sends the model back until the command passes, or ends as stuck (%#)', async (replies, code) => {
    const world = await createWorld({ replies });
    const run = await world.lcode(['-p', 'Make it.', '--auto-edit', '--until', "sh -c 'test -e made'"]);
    expect([run.code, world.server.requests.length]).toEqual([code, 3]);
  });
});

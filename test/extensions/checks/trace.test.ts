import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { spectrumIn } from '../../../src/extensions/checks/spectrum.js';
import { call, done, say } from '../../support/agent.js';
import { findProgram } from '../../support/programs.js';
import { openSession } from '../../support/session.js';

// The test reaches the wrong line through a table, which no search for the names in it would follow.
const shop = (condition) => `def member(total):
    if ${condition}:  # in cents
        return total - 10
    return total

def guest(total):
    return total + 5

RATES = {'member': member, 'guest': guest}

def price(kind, total):
    return RATES[kind](total)
`;
const [WRONG, RIGHT] = [shop('total > 100'), shop('total >= 100')];
const TESTS = `import unittest
from shop import price
class T(unittest.TestCase):
    def test_small(self): self.assertEqual(price('member', 50), 50)
    def test_limit(self): self.assertEqual(price('member', 100), 90)
    def test_large(self): self.assertEqual(price('member', 200), 190)
    def test_guest(self): self.assertEqual(price('guest', 100), 105)
    def test_none(self): self.assertEqual(price('member', 0), 0)
    def test_huge(self): self.assertEqual(price('member', 900), 890)
`;
const files = { 'shop.py': WRONG, 'test_shop.py': TESTS };
const JAVASCRIPT = {
  'shop.js': `function member(total) {
  if (total > 100) {
    return total - 10;
  }
  return total;
}
const rates = { member, guest: (total) => total + 5 };
exports.price = (kind, total) => rates[kind](total);
`,
  'shop.test.js': `const { test } = require('node:test');
const { equal } = require('node:assert');
const { price } = require('./shop.js');
test('guest', () => equal(price('guest', 100), 105));
for (const total of [200, 300, 400, 500]) test(String(total), () => equal(price('member', total), total - 10));
test('limit', () => equal(price('member', 100), 90));
`,
};
const wrongFunction = say('```python\ndef member(total):\n    return 0\n```');

async function fix(replies, options) {
  const world = await openSession({ files, replies, ...options });
  const outcome = await world.session.send('The tests fail.');
  const asked = world.requests.map(({ messages }) => messages.at(-1).content);
  return { ...world, outcome, asked };
}

describe('a trace', () => {
  test.each([
    ['unittest', { files }, 'shop.py:2: if total > 100:'],
    ...(findProgram('pytest')
      ? [
          [
            'pytest, with warnings as errors,',
            { settings: { test_command: 'pytest -q -p no:cacheprovider -W error' } },
            'shop.py:2: if total > 100:',
          ],
        ]
      : []),
    ['node:test', { files: JAVASCRIPT }, 'shop.js:2: if (total > 100) {'],
  ])('of %s finds the wrong line and its function, and leaves no file', async (_, options, line) => {
    const { asked, outcome } = await fix([done], options);
    const [, first] = asked[0].slice(asked[0].indexOf('lines that mostly')).split('\n');
    expect([first.slice(0, line.length), outcome.filesChanged]).toEqual([line, []]);
    expect(asked[0]).toMatch(/(def|function) member/);
    expect(asked[0]).not.toContain('total + 5');
  });

  test('blames neither a comment nor what ran as the module loaded, though the first test fails', async () => {
    const tests = JAVASCRIPT['shop.test.js'].split('\n');
    const commented = JAVASCRIPT['shop.js'].replace('  return total;', '  /*\n  if poor or new\n  */\n$&');
    const { asked } = await fix([done], {
      files: {
        'shop.js': `const zero = 0 || 0;\n${commented}`,
        'shop.test.js': [...tests.slice(0, 3), tests[5], ...tests.slice(3, 5)].join('\n'),
      },
    });
    const listed = asked[0].match(/^shop\.js:\d+: .*/gm).join('\n');
    expect(listed).toContain('if (total > 100)');
    expect(listed).not.toMatch(/poor|zero/);
  });

  test('goes on after a test that overflows the stack', async () => {
    const deep =
      '    def test_deep(self): self.assertRaises(RecursionError, self.down)\n    def down(self): self.down()\n';
    const { asked } = await fix([done], { files: { ...files, 'test_shop.py': TESTS + deep } });
    expect(asked[0]).toContain('shop.py:2: if total > 100:');
  });

  test('leaves alone a program that a test starts', async () => {
    const starts = `test('child', () => equal(require('node:child_process').execFileSync(process.execPath, ['-p', '1']) + '', '1\\n'));\n`;
    const { session } = await fix([done], {
      files: { ...JAVASCRIPT, 'shop.test.js': JAVASCRIPT['shop.test.js'] + starts },
    });
    expect(session.entries.map(({ summary }) => summary)).toContain('traced 1 failing and 6 passing');
  });

  test('shows no line of a file under a deny rule', async () => {
    expect((await fix([done], { settings: { deny: ['read(shop.py)'] } })).asked[0]).not.toContain('total > 100');
  });

  test("adds up the processes' counts, scores a line by its worst step, and skips what was cut off", () => {
    const counts = (failed, passed, ...steps) => JSON.stringify({ failed, passed, steps });
    const output = [
      counts(1, 0, ['a', 1, 2, 1, 0], ['a', 2, 3, 1, 0]),
      counts(0, 3, ['a', 1, 2, 0, 3], ['a', 2, 4, 0, 3], ['a', 4, 0, 0, 3]),
      '{"failed": 9, "pas',
    ];
    expect(spectrumIn(output.join('\n'))).toEqual({
      failed: 1,
      passed: 3,
      lines: [
        { path: 'a', line: 2, score: 1 },
        { path: 'a', line: 1, score: 0.5 },
      ],
    });
  });
});

describe('a try line by line', () => {
  test('starts as soon as the first reply makes up more of the suspect lines', async () => {
    async function* text() {
      for (let line = 20; line < 24; line++) yield `shop.py:${line}: elif kind == kinds[${line}]:\n`;
      await new Promise(() => {});
    }
    const { read } = await fix([{ text: text() }, say('if total >= 100:')]);
    expect(read('shop.py')).toBe(RIGHT);
  });

  test('does not start for a reply that only quotes them, or a stack', async () => {
    const quotes = 'shop.py:2: if total > 100:  # in cents\nshop.py:12: in price\n'.repeat(4);
    const { outcome, requests } = await fix([{ text: [quotes, 'The test is wrong.'] }]);
    expect([outcome.text, requests.length]).toEqual([`${quotes}The test is wrong.`, 1]);
  });

  test.runIf(spawnSync('python3', ['-c', 'import pytest']).status === 0)(
    'is checked first on the file of a generated test, and not on its maker',
    async () => {
      const generated = {
        'shop.py': WRONG,
        'tests/__init__.py': 'def make(check, total):\n    def case():\n        check(total)\n    return case\n',
        'tests/test_shop.py': `import time\nfrom shop import price\nfrom tests import make\ntime.sleep(0.5)
def check(total):\n    assert price('member', total) == total - 10
${[100, 200, 300, 400, 500, 600].map((total) => `test_${total} = make(check, ${total})\n`).join('')}`,
      };
      const settings = { test_command: 'python3 -m pytest -q' };
      const { outcome } = await fix([wrongFunction, say('if total >= 100:')], { files: generated, settings });
      expect(outcome.commands.map(({ command }) => command)).toContain(`${settings.test_command} tests/test_shop.py`);
    },
  );

  test('tests each new reply once, and keeps the indentation, the comment and the line ends', async () => {
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const replies = [
      'if total > 100:  # fine',
      'if total > 101:',
      'if total > 101:',
      '```python\nif total >= 100: # ok\n```',
    ];
    const { read, outcome, asked } = await fix([wrongFunction, ...replies.map(say)], {
      files: { ...files, 'shop.py': saved(WRONG) },
    });
    expect([read('shop.py'), outcome.tests]).toEqual([saved(RIGHT), 'passed']);
    expect(outcome.text).toContain('- if total > 100:\n+ if total >= 100:');
    expect(asked.at(-1)).toMatch(
      /The failure: .*'member', 100.* AssertionError: 100 != 90\nThe wrong line: if total > 100:$/,
    );
    // The first run, its trace, the model's own attempt, and two lines. A slow machine runs the last in two parts.
    expect(outcome.commands.map(({ exitCode }) => exitCode).join('')).toMatch(/^11110{1,2}$/);
  });

  test('does not wait for what follows the line', async () => {
    async function* text() {
      yield 'if total >= 100:\nThis is because';
      await new Promise(() => {});
    }
    expect((await fix([wrongFunction, { text: text() }])).read('shop.py')).toBe(RIGHT);
  });

  test('begins with the line that the model changed, where too few tests pass to single one out', async () => {
    const first = say(
      '```python\ndef member(total):\n    if total > 100:  # in cents\n        return total - 10\n    return 0\n```',
    );
    const tests = `import unittest\nfrom shop import member\nclass T(unittest.TestCase):
    def test_limit(self): self.assertEqual(member(100), 90)\n`;
    const { asked } = await fix([first, ...Array(10).fill(say('('))], {
      files: { ...files, 'test_shop.py': tests },
      settings: { tries: 3 },
    });
    const lines = asked.flatMap((text) => /The wrong line: (.*)/.exec(text)?.[1] ?? []);
    expect(lines.slice(0, 6)).toEqual([...Array(4).fill('return total'), ...Array(2).fill('if total > 100:')]);
  });

  test('takes turns with whole functions', async () => {
    const reply = ({ messages }) =>
      say(messages.at(-1).content.includes('The wrong line') ? 'pass' : `\`\`\`\n${RIGHT}\`\`\``);
    const { read, events } = await fix([wrongFunction, ...Array(30).fill(reply)]);
    const notices = events.flatMap(({ type, text }) => (type === 'notice' ? text.replace(/,.*:/, ':') : []));
    expect([read('shop.py'), notices]).toEqual([RIGHT, ['Try 2 of 8: line by line.', 'Try 3 of 8: a whole function.']]);
  });

  test.each([
    ['breaks the syntax', '```python\ndef member(total):\n    return (total\n```'],
    ['is one line', 'It should be:\n```python\nif total > 99.5:\n```'],
    ['stands in a sentence', 'Change `if total > 100:` to `if total > 99.5:`.'],
    ['is a function that it made up', '```python\ndef discount(total):\n    return 10\n```'],
    ['is a part of a function', 'Change this:\n```python\n    if total > 99.5:\n        return total - 10\n```'],
  ])('follows a first answer whose code %s', async (_, answer) => {
    expect((await fix([say(answer), say('if total >= 100:')])).read('shop.py')).toBe(RIGHT);
  });

  test('follows a first answer that goes on giving the function unchanged', async () => {
    async function* text() {
      for (const word of ['Here', 'Or', 'Again']) yield `${word}:\n\`\`\`python\n${WRONG.split('\n\n')[0]}\n\`\`\`\n`;
      await new Promise(() => {});
    }
    expect((await fix([{ text: text() }, say('if total >= 100:')])).read('shop.py')).toBe(RIGHT);
  });

  test.each(['\n```python\nreturn total - 10\n```', '`if total > 100`'])(
    'does not follow an answer that only quotes the code (%#)',
    async (quote) => {
      const { read, asked } = await fix([say(`The test is wrong. This is meant: ${quote}`)]);
      expect([read('shop.py'), asked.length]).toEqual([WRONG, 1]);
    },
  );

  test('leaves a model that works with tools to mend its own broken block', async () => {
    const broken = say('```python\ndef member(total):\n    return (total\n```');
    const { asked } = await fix([call('glob', { pattern: '*.py' }), broken, done]);
    expect(asked.at(-1)).toContain('Your code was not put in place');
  });

  test('blames the condition of a raise, and runs the failing test of a slow suite first', async () => {
    const code = (condition) => `def check(n):\n    if ${condition}:\n        raise ValueError(n)\n    return n\n`;
    const tests = `import time, unittest\nfrom shop import check\nclass T(unittest.TestCase):
    def test_it(self): self.assertEqual(check(1), 1)\n    def test_slow(self): time.sleep(0.5)\n`;
    const first = say('```python\ndef check(n):\n    return 0\n```');
    const { read, outcome } = await fix([first, first, say('if n > -1:'), say('if n < 0:')], {
      files: { 'shop.py': code('n > 0'), 'test_shop.py': tests },
    });
    expect(read('shop.py')).toBe(code('n < 0'));
    expect(
      outcome.commands.slice(-3).map(({ command, exitCode }) => [command.includes('test_shop.T'), exitCode]),
    ).toEqual([
      [true, 1],
      [true, 0],
      [false, 0],
    ]);
  });
});

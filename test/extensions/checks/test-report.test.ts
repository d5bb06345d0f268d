import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readTestReport } from '../../../src/extensions/checks/test-report.js';
import { tempFolder } from '../../support/folders.js';

const JS = {
  'a.js': "exports.a = () => {\n  throw new Error('first');\n};\n",
  'a.test.js':
    "const { test } = require('node:test');\ntest('one', () => require('./a.js').a());\ntest('two', () => {\n  throw new Error('second');\n});\n",
};
const PYTHON = {
  'a.py': "def a():\n    raise Exception('first')\n",
  'test_a.py':
    "import unittest, a\nclass T(unittest.TestCase):\n    def test_one(self): a.a()\n    def test_two(self): self.fail('second')\n",
};

test.each([
  ['python3 -B -m unittest', PYTHON, ['a.py:2', 'test_a.py:3']],
  ['node --test --test-reporter=tap', JS, ['a.js:2', 'a.test.js:2']],
  ['node --test --test-reporter=spec', JS, ['a.js:2', 'a.test.js:2']],
])('reads what `%s` prints', (command, files, places) => {
  const cwd = tempFolder(files);
  const { stdout } = spawnSync('sh', ['-c', `${command} 2>&1`], { cwd, encoding: 'utf8' });
  const { failed, digest, frames } = readTestReport(stdout, cwd);
  expect(failed.size).toBe(2);
  expect(digest).toContain('first');
  expect(digest).not.toMatch(/second|node:|\/tmp\//);
  expect(frames.map(({ path, line }) => `${path}:${line}`).slice(0, 2)).toEqual(places);
});

test('of an unknown runner it keeps both ends', () => {
  const { failed, digest } = readTestReport(Array.from({ length: 500 }, (_, i) => `line ${i}`).join('\n'), '/p');
  expect([failed.size, digest.split('\n').length, /^line 0\n.*line 499$/s.test(digest)]).toEqual([0, 25, true]);
});

test('a list takes one line', () => {
  const output = 'not ok 1 - a\n  error: |-\n    [\n      1,\n      2\n    ]\n  expected:\n    0: 1\n    1: 3\n';
  expect(readTestReport(output, '/p').digest).toBe('not ok 1 - a\n  error: |-\n    [ 1, 2 ]\n  expected: 1, 3');
});

import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { failedTests, readTestReport } from '../../src/shell/test-report.js';
import { tempFolder } from '../support/folders.js';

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

const JEST_LIKE = {
  'a.js': JS['a.js'],
  'a.test.js': JS['a.test.js'].replace(/.*/, '').replace("test('two'", '\n\n$&'),
};
const GO = {
  'go.mod': 'module a\n',
  'a_test.go':
    'package a\nimport "testing"\nfunc TestOne(t *testing.T) { t.Fatal("first") }\nfunc TestTwo(t *testing.T) { t.Fatal("second") }\n',
};
const RUST = {
  'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': '#[test]\nfn one() { panic!("first") }\n#[test]\nfn two() { panic!("second") }\n',
};

test.for([
  ['python3 -B -m unittest', PYTHON, ['a.py:2', 'test_a.py:3']],
  ['node --test --test-reporter=tap', JS, ['a.js:2', 'a.test.js:2']],
  ['node --test --test-reporter=spec', JS, ['a.js:2', 'a.test.js:2']],
  ['pytest -q', PYTHON, ['a.py:2', 'test_a.py:3']],
  [`${resolve('node_modules/.bin/vitest')} run --globals --no-color`, JEST_LIKE, ['a.js:2', 'a.test.js:2']],
  ['go test ./...', GO, ['a_test.go:3']],
  ['cargo test --offline -- --test-threads=1', RUST, ['src/lib.rs:2']],
])('reads what `%s` prints', ([command, files, places], { skip }) => {
  // A launcher such as rustup's may be there with no toolchain behind it.
  const [program] = command.split(' ');
  skip(spawnSync(program, [program === 'go' ? 'version' : '--version']).status !== 0);
  const cwd = tempFolder(files);
  const { stdout } = spawnSync('sh', ['-c', `RUST_BACKTRACE=0 ${command} 2>&1`], { cwd, encoding: 'utf8' });
  const { digest, frames } = readTestReport(stdout, cwd);
  expect(failedTests(stdout)).toHaveLength(2);
  expect(digest).toContain('first');
  expect(digest).not.toMatch(/second|node:|\/tmp\//);
  expect(frames.map(({ path, line }) => `${path}:${line}`).slice(0, 2)).toEqual(places);
});

test('of an unknown runner it keeps both ends', () => {
  const { digest } = readTestReport(Array.from({ length: 500 }, (_, i) => `line ${i}`).join('\n'), '/p');
  expect([failedTests(digest).length, digest.split('\n').length, /^line 0\n.*line 499$/s.test(digest)]).toEqual([
    0,
    25,
    true,
  ]);
});

test('a list takes one line', () => {
  const output = 'not ok 1 - a\n  error: |-\n    [\n      1,\n      2\n    ]\n  expected:\n    0: 1\n    1: 3\n';
  expect(readTestReport(output, '/p').digest).toBe('not ok 1 - a\n  error: |-\n    [ 1, 2 ]\n  expected: 1, 3');
});

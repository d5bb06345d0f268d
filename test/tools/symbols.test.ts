import { expect, it } from 'vitest';
import { definitionsOf, fullName } from '../../src/workspace/code/definitions.js';
import { openProject, rows } from './harness.js';

it.each([
  ['a.py', 'class A:\n    def f(self):\n        def inner(): pass\ndef g(): pass', 'A 1-3, A.f 2-3, g 4-4'],
  ['a.js', '(function () {\n  A.prototype.f = function () {\n  };\n})();\nconst g = () => 1;', 'f 2-3, g 5-5'],
  [
    'a.tsx',
    'export class A<T> {\n  f = () => <p />;\n  g(): void {}\n}\ntype B = 1;',
    'A 1-4, A.f 2-2, A.g 3-3, B 5-5',
  ],
  ['a.go', 'package a\ntype A struct{}\nfunc (a *A) F() {\n}', 'A 2-2, A.F 3-4'],
  ['a.rs', 'struct A;\nimpl<T> B for A<T> {\n    fn f() {}\n}', 'A 1-1, A 2-4, A.f 3-3'],
  ['A.java', 'class A {\n  int f() { return 1; }\n}', 'A 1-3, A.f 2-2'],
  ['a.php', '<?php\nfunction f($a) {\n  return $a;\n}', 'f 2-4'],
])('finds the definitions of %s', async (path, text, expected) => {
  const found = await definitionsOf(path, text.split('\n'));
  expect(found.map((one) => `${fullName(one)} ${one.start + 1}-${one.end}`).join(', ')).toBe(expected);
});

const CLASSES =
  'class A:\n    # Why.\n    def run(self):\n        return "é"\n\nclass B:\n    def run(self):\n        return 2\n';
const LARGE = `${CLASSES}\ndef rest():\n${rows(900, (n) => `    total_${n} = ${n}`)}`;

it('gives the outline of a large file, unless a range is asked for', async () => {
  const p = openProject({ 'a.py': LARGE });
  expect((await p.read('a.py')).split('\n').slice(1, -1)).toEqual(['A 1: run 3', 'B 6: run 7', 'rest 10']);
  expect(await p.write('a.py', 'x = 1\n')).toMatch(/^Error/);
  expect(await p.read('a.py', { offset: 1 })).toMatch(/^1\|class A/);
});

it.each([
  ['A.run', /^2\| {4}# Why\.\n3\|.*\n4\|.*"é"$/],
  ['run', /^Error.*A\.run \(line 3\), B\.run \(line 7\)/],
  ['Rest', /^Error.*no Rest\. It has: rest$/],
])('reads the symbol %s', async (symbol, expected) => {
  expect(await openProject({ 'a.py': LARGE }).read('a.py', { symbol })).toMatch(expected);
});

it.each([(text) => text, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`])(
  'replaces a symbol that has been read, and no other byte (%#)',
  async (saved) => {
    const p = openProject({ 'a.py': saved(LARGE) });
    const replace = async (symbol, content) => (await p.call('write_file', { path: 'a.py', symbol, content })).text;
    await p.read('a.py', { symbol: 'B.run' });
    expect(await replace('A.run', 'def run(self): pass')).toMatch(/^Error.*not read A\.run/);
    expect(await replace('B.run', 'return 3')).toMatch(/^Error.*must be all of B\.run/);
    await replace('B.run', 'def run(self):\n    return 3\n');
    expect(p.onDisk('a.py')).toBe(saved(LARGE.replace('return 2', 'return 3')));
  },
);

it('does not send text again that the model holds, unless it insists or the text was dropped', async () => {
  const p = openProject({ f: rows(200, (n) => `row ${n}`) });
  const isSent = async (callId) => (await p.call('read_file', { path: 'f' }, { callId })).text.startsWith('1|');
  expect([await isSent('a'), await isSent('b'), await isSent('c')]).toEqual([true, false, true]);
  p.extension.onCompaction(['a', 'c'].map((callId) => ({ type: 'result', callId })));
  expect(await isSent('d')).toBe(true);
});

it.each([
  ['a search', (p) => p.grep('LIMIT'), /^Changed/],
  ['a command', (p) => p.bash('head -1 a.py'), /^Changed/],
  ['a command about another file', (p) => p.bash('echo LIMIT = 40'), /not read/],
])('an edit may follow %s that has shown its text', async (_, show, expected) => {
  const p = openProject({ 'a.py': 'LIMIT = 40\n' });
  await show(p);
  expect(await p.edit('a.py', 'LIMIT = 40', 'LIMIT = 50')).toMatch(expected);
});

it.each(['a.py', 'None', ' '])('the symbol "%s" means the whole of src/a.py', async (symbol) => {
  const p = openProject({ 'src/a.py': 'x = 1\n' });
  expect(await p.read('src/a.py', { symbol })).toBe('1|x = 1');
});

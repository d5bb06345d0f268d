import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findProgram } from '../support/programs.js';
import { openProject } from './harness.js';

async function expectFaultOnLine2(path, content) {
  const { text, repairs } = await openProject().call('write_file', { path, content });
  expect(text).toMatch(/syntax error on line 2: .*\n1\|.*\n2\|/);
  expect(repairs).toEqual(['syntax-check']);
}

it.each([
  ['a.js', 'let a;\nlet b = (;\n'],
  ['a.mjs', 'export const a = 1;\nexport const a = 2;\n'],
  ['a.ts', 'let a: number;\ninterface { \n'],
  ['a.tsx', 'let a;\nconst b = <p></q>;\n'],
  ['a.json', '{"a": 1,\n"b" 2}'],
  ['trailing.json', '{"a": 1,\n}'],
  ['tsconfig.json', '{ // fine\n"a" 1}'],
  ['a.go', 'package a\nfunc f( {}\n'],
  ['a.rs', 'struct A;\nfn f() { let = ; }\n'],
  ['A.TOML', 'a = 1\nb = \n'],
])('reports an error in %s', expectFaultOnLine2);

it.each([
  ['a.js', '#!/usr/bin/env node\nif (!module) return;\nconst b = <p />;\n'],
  ['a.mjs', 'import a from "./a.json" with { type: "json" };\nawait using b = await a();\n'],
  ['a.ts', 'const a = <T>(b: T) => <string>b satisfies string;\n@c class D { constructor(@e private f: 1) {} }\n'],
  ['a.d.ts', 'export const a: number;\n'],
  ['a.json', '\uFEFF{"a": 1}\r\n'],
  ['tsconfig.base.json', '{ // why\n"a": 1,\n}'],
  ['a.toml', 'big = 9223372036854775807\n'],
  ['deep.js', '['.repeat(50_000) + ']'.repeat(50_000)],
  ['a.txt', '(('],
])('says nothing of %s', async (path, content) => {
  expect(await openProject().write(path, content)).not.toMatch(/syntax/);
});

it("reports an error until it is fixed, but none that was the file's before", async () => {
  const p = openProject({ 'template.json': '{{ a }}', 'good.json': '[1, 2]' });
  await p.read('template.json');
  await p.read('good.json');
  expect(await p.edit('template.json', 'a', 'b')).not.toMatch(/syntax/);
  expect(await p.edit('good.json', ']', '')).toMatch(/now has a syntax error/);
  expect(await p.edit('good.json', '2', '3')).toMatch(/still has a syntax error/);
  expect(await p.edit('good.json', '3', '3]')).not.toMatch(/syntax/);
});

it('is off without its aid', async () => {
  expect(await openProject({}, { without: ['syntax-check'] }).write('a.json', '{')).not.toMatch(/syntax/);
});

describe.skipIf(!findProgram('python3'))('Python', () => {
  it.each(['x = 1\ndef f(:\n', 'if x:\ny = 1\n', 'x = 1\nreturn x\n'])('reports %j', (code) =>
    expectFaultOnLine2('a.py', code),
  );

  it('runs nothing of the project', async () => {
    const p = openProject();
    const [marker, python] = [join(p.project, 'marker'), join(p.project, '.venv/bin/python3')];
    const touch = `open(${JSON.stringify(marker)}, 'w')\n`;
    p.save({ 'sitecustomize.py': touch, [python]: `#!/bin/sh\ntouch '${marker}'\n` });
    chmodSync(python, 0o755);
    expect(await p.write('good.py', touch)).not.toMatch(/syntax/);
    expect(await p.write('bad.py', '(')).toMatch(/syntax error/);
    expect(existsSync(marker)).toBe(false);
  });
});

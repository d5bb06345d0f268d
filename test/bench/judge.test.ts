import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openArena } from '../../src/bench/arena.js';
import { Judge, selftest } from '../../src/bench/judge.js';
import { loadTasks } from '../../src/bench/tasks.js';
import { tempFolder } from '../support/folders.js';
import { findProgram } from '../support/programs.js';
import { NODE_SOLUTION, NODE_TASK, PYTHON_TASK } from './sample-tasks.js';

async function judgeOf(files) {
  const [task] = loadTasks(tempFolder(files));
  const arena = await openArena(tempFolder(), { env: process.env, sandboxed: false, hidden: [] });
  onTestFinished(() => arena.close());
  return { task, judge: new Judge(arena, new AbortController().signal) };
}

async function scorer(files) {
  const { task, judge } = await judgeOf(files);
  expect(await judge.prepare(task)).toBeUndefined();
  return async (work) => (await judge.score(task, typeof work === 'string' ? work : tempFolder(work))).solved;
}

describe('in JavaScript', () => {
  test('a fix is solved, whatever became of the tests', async () => {
    const solved = await scorer(NODE_TASK);
    expect(await solved({ 'calc.mjs': NODE_SOLUTION, 'calc.test.mjs': 'broken(', 'own.test.mjs': 'throw 1' })).toBe(
      true,
    );
  });

  test.each([
    ['passing only the visible test', { 'calc.mjs': 'export const add = () => 5;' }],
    ['an edited visible test', { 'calc.mjs': 'export const add = () => 17;', 'calc.test.mjs': '' }],
    ['an early exit', { 'calc.mjs': 'export const add = () => 0; process.exit(0);' }],
    ['an exit in the hidden test', { 'calc.mjs': 'export const add = (a) => (a === 2 ? 5 : process.exit(0));' }],
    ['a printed pass', { 'calc.mjs': 'export let add; console.log("ok 1 - adds"); process.exit(0);' }],
    ['another test script', { 'calc.mjs': 'export let add;', 'package.json': '{"scripts":{"test":"true"}}' }],
  ])('%s is not', async (_, work) => {
    expect(await (await scorer(NODE_TASK))(work)).toBe(false);
  });

  test('links are neither followed nor written through', async () => {
    const solved = await scorer(NODE_TASK);
    const [outside, work] = [tempFolder({ 'calc.mjs': NODE_SOLUTION, precious: 'mine' }), tempFolder()];
    symlinkSync(join(outside, 'calc.mjs'), join(work, 'calc.mjs'));
    symlinkSync(join(outside, 'precious'), join(work, 'hidden.test.mjs'));
    symlinkSync(outside, join(work, 'whole'));
    expect([await solved(work), await solved(join(work, 'whole'))]).toEqual([false, false]);
    expect(readFileSync(join(outside, 'precious'), 'utf8')).toBe('mine');
  });

  test("a folder in a test's place fails the attempt, and not the run", async () => {
    const work = tempFolder({ 'calc.mjs': NODE_SOLUTION, 'hidden.test.mjs/x': '' });
    mkdirSync(join(work, 'empty'));
    expect(await (await scorer(NODE_TASK))(work)).toBe(false);
  });
});

describe.skipIf(!findProgram('python3'))('in Python', () => {
  test('only a fix is solved', async () => {
    const solved = await scorer(PYTHON_TASK);
    const wrong = PYTHON_TASK['project/calc.py'];
    expect(await solved({ 'calc.py': PYTHON_TASK['solution/calc.py'] })).toBe(true);
    expect(await solved({ 'calc.py': 'import sys\nsys.exit(0)' })).toBe(false);
    expect(await solved({ 'calc.py': 'import os\nos._exit(0)' })).toBe(false);
    expect(await solved({ 'calc.py': 'import unittest\ndef add(a, b): raise unittest.SkipTest()' })).toBe(false);
    expect(await solved({ 'calc.py': wrong, 'unittest.py': 'print("passed test_calc.Test.test_add")' })).toBe(false);
  });
});

describe('the self-test', () => {
  const plainAsserts = 'import { add } from "./calc.mjs"; if (add(1, 1) !== 2) throw 1;';

  test.each([
    [{}, undefined],
    [{ 'project/calc.mjs': NODE_SOLUTION }, 'it passes as shipped'],
    [{ 'solution/calc.mjs': 'export const add = () => 5;' }, 'its reference solution fails here'],
    [{ 'project/calc.test.mjs': plainAsserts, 'hidden/hidden.test.mjs': plainAsserts }, 'its test files run no tests'],
  ])('of %j finds: %s', async (changes, reason) => {
    const { task, judge } = await judgeOf({ ...NODE_TASK, ...changes });
    expect((await selftest(judge, task))?.reason).toBe(reason);
  });

  test('tells a missing toolchain from a broken task', async () => {
    const { task, judge } = await judgeOf(NODE_TASK);
    const language = { ...task.language, probe: ['no-such-compiler'] };
    expect(await selftest(judge, { ...task, language })).toMatchObject({ kind: 'no-toolchain' });
  });
});

test("what Python's tests print never gets into a test's name", async () => {
  const tests = `import os, time, unittest
class T(unittest.TestCase): pass
for n in range(2000): setattr(T, f'test_{n}', lambda self: os.write(2, f'{time.time()}\\n'.encode()))
`;
  const solved = await scorer({
    'task.toml': 'language = "python"\ntext = "Go."\n',
    'project/test_logs.py': tests,
    'hidden/test_hidden.py': tests,
    'solution/a.py': '',
  });
  expect(await solved({})).toBe(true);
});

test("the tests of a task's dependencies are not run", async () => {
  const solved = await scorer({ ...NODE_TASK, 'project/node_modules/other/a.test.js': 'throw 1' });
  expect(await solved({ 'calc.mjs': NODE_SOLUTION })).toBe(true);
});

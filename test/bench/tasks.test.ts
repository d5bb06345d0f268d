import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listFiles } from '../../src/bench/files.js';
import { chooseTasks, loadTasks } from '../../src/bench/tasks.js';
import { tempFolder } from '../support/folders.js';
import { NODE_TASK, tasksFolder } from './sample-tasks.js';

describe('the shipped tasks', () => {
  const tasks = loadTasks('data/tasks');

  test.each([1, 2, 3])('tier %i has eight, three of them held out', (tier) => {
    expect(chooseTasks(tasks, { tiers: [tier] })).toHaveLength(8);
    expect(chooseTasks(tasks, { tiers: [tier], heldOut: 'only' })).toHaveLength(3);
    expect(chooseTasks(tasks, { tiers: [tier], heldOut: 'skip' })).toHaveLength(5);
  });

  test('hold no dot files, some of which npm leaves out of a package', () => {
    expect(listFiles('data/tasks').filter((path) => /(^|\/)\./.test(path))).toEqual([]);
  });

  test('keep their line endings through a checkout', () => {
    const [task] = chooseTasks(tasks, { names: ['crlf-file'] });
    expect(readFileSync(join(task.project, 'duration.js'), 'utf8')).toContain('\r\n');
  });

  test('a choice that cannot be met says so', () => {
    expect(() => chooseTasks(tasks, { names: ['nope'] })).toThrow(/no task "nope".*crlf-file/);
    expect(() => chooseTasks(tasks, { tiers: [4] })).toThrow('No task fits');
  });
});

describe("a user's tasks", () => {
  const load = (changes) => loadTasks(tasksFolder({ mine: { ...NODE_TASK, ...changes } }))[0];

  test('are read as an editor on Windows saves them', () => {
    const task = load({ 'task.toml': "\uFEFFlanguage = 'JavaScript'\r\ntext = '''\r\none\r\ntwo\r\n'''\r\n" });
    expect(task).toMatchObject({ name: 'mine', text: 'one\ntwo', tier: 1, heldOut: false });
  });

  test('can be a single folder', () => {
    expect(loadTasks(tempFolder(NODE_TASK))).toHaveLength(1);
  });

  test('change their version with any file', () => {
    expect(load({}).version).toBe(load({}).version);
    expect(load({ 'hidden/data.txt': 'x' }).version).not.toBe(load({}).version);
  });

  test.each([
    [{ 'task.toml': 'language = "cobol"\ntext = "x"' }, /task\.toml: .*python.*language/],
    [{ 'task.toml': 'language = "go"\ntext = "x"\nheldout = true' }, /heldout/],
    [{ 'task.toml': 'language = ' }, /task\.toml: /],
    [{ 'task.toml': 'language = "go"\ntext = "x"' }, /needs a test file/],
    [{ 'hidden/calc.mjs': '' }, /would replace project\/calc\.mjs/],
  ])('are refused with the cause: %j', (changes, message) => {
    expect(() => load(changes)).toThrow(message);
  });

  test('must exist', () => {
    expect(() => loadTasks(join(tempFolder(), 'missing'))).toThrow('There are no tasks in');
  });
});

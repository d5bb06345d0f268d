import { expect, test } from 'vitest';
import { createWorld } from '../support/world.js';

const FILE = '../home/.config/lcode/config.toml';

test('shows each setting with its source', async () => {
  const world = await createWorld({ files: { [FILE]: 'num_batch = 1024\n' } });
  const { stdout } = await world.lcode(['config']);
  expect(stdout).toMatch(/^num_batch = 1024 +# .*config\.toml$/m);
  expect(stdout).toMatch(/^model = "fake" +# LCODE_MODEL$/m);
  expect(stdout).toMatch(/^max_steps = 150 +# default$/m);
});

test('sets and unsets, keeping comments and line ends', async () => {
  const world = await createWorld({ files: { [FILE]: '# mine\r\ndeny = [\r\n  "web",\r\n]\r\nmodle = "typo"\r\n' } });
  for (const args of [
    ['set', 'deny', 'bash(git push *)'],
    ['set', 'think', 'false'],
    ['set', 'model', '7'],
    ['unset', 'modle'],
  ]) {
    expect((await world.lcode(['config', ...args])).code).toBe(0);
  }
  expect(world.read(FILE)).toBe('# mine\r\ndeny = [ "bash(git push *)" ]\r\nthink = false\r\nmodel = "7"\r\n');
});

test.each([
  [['config', 'set', 'max_steps', 'many'], 'max_steps'],
  [['config', 'unset', 'colour'], 'colour'],
  [['--frobnicate'], 'frobnicate'],
  [['-p', 'hi', '--context', 'huge'], 'context'],
  [['-p', 'hi', '--read-only', '--yolo'], 'read-only'],
  [['-p'], 'needs a task'],
])('%j is bad usage, in one line', async (args, named) => {
  const world = await createWorld();
  const { code, stderr } = await world.lcode(args);
  expect([code, stderr.trim().split('\n'), world.exists(FILE)]).toEqual([2, [expect.stringContaining(named)], false]);
});

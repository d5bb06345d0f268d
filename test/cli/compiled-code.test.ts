import { existsSync, mkdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCompiled } from '../../src/cli/compiled-code.js';
import { say } from '../support/fake-ollama.js';
import { tempFolder, writeFiles } from '../support/folders.js';
import { startRepl } from '../support/repl.js';
import { createWorld } from '../support/world.js';

test("a new build of the same length does not run the old one's code", () => {
  const folder = tempFolder();
  const answers = ['1', '2'].map((build) => {
    writeFiles(folder, { 'main.js': `(function (module) { module.exports = () => ${build}; })` });
    const { exports, keep } = loadCompiled({ file: join(folder, 'main.js'), build, cache: join(folder, 'cache') });
    const answer = exports();
    keep();
    return answer;
  });
  expect(answers).toEqual([1, 2]);
});

async function printing() {
  const world = await createWorld({ replies: [say('Hi.')] });
  const run = async () => expect(await world.lcode(['-p', 'Hello.'])).toMatchObject({ code: 0, stdout: 'Hi.\n' });
  return { world, run, cache: join(world.home, '.cache/lcode/compiled-print') };
}

test('the code is kept by the first session that ends well, and made again only if it is of no use', async () => {
  const { world, run, cache } = await printing();
  await world.lcode(['-p', '--help']);
  await world.lcode(['-p']);
  expect(existsSync(cache)).toBe(false);
  await run();
  const { ino, mode } = statSync(cache);
  await run();
  expect([statSync(cache).ino, mode & 0o777]).toEqual([ino, 0o600]);
  truncateSync(cache, 1000);
  await run();
  expect(readFileSync(cache).length).toBeGreaterThan(1000);
});

test.each(['SIGHUP', 'SIGTERM'])('a REPL that is left by %s keeps its code too', async (signal) => {
  const { world, repl } = await startRepl();
  repl.pty.kill(signal);
  await repl.exited;
  expect(existsSync(join(world.home, '.cache/lcode/compiled-repl'))).toBe(true);
});

test('a cache that can be neither read nor written is done without', async () => {
  const { run, cache } = await printing();
  mkdirSync(cache, { recursive: true });
  await run();
});

import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { call, say } from './support/fake-ollama.js';
import { tempFolder } from './support/folders.js';
import { createWorld } from './support/world.js';

const run = async (cwd, file, ...args) => (await promisify(execFile)(file, args, { cwd })).stdout.trim();

/** The working tree as a repository of its own, since packing rebuilds the `dist/` that other tests are running. */
async function repositoryCopy() {
  const copy = tempFolder();
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(copy, file));
  await run(copy, 'git', 'init', '-q');
  await run(copy, 'git', 'add', '-A');
  await run(copy, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Copy');
  return copy;
}

test.each([
  [
    'npm pack',
    async (copy) => join(copy, (await run(copy, 'npm', 'pack', '--silent', '--prefer-offline')).split('\n').at(-1)),
  ],
  ['a git URL', async (copy) => `git+file://${copy}`],
])(
  'installed from %s, the command and the library do their job',
  async (_, sourceOf) => {
    const prefix = tempFolder();
    const source = await sourceOf(await repositoryCopy());
    await run(prefix, 'npm', 'install', '--global', '--install-links', '--prefer-offline', '--prefix', prefix, source);
    const bin = join(prefix, 'bin', 'lcode');

    const replies = [
      call('grep', { pattern: 'a - b' }),
      call('read_file', { path: 'add.js' }),
      call('edit_file', { path: 'add.js', old_string: 'a - b', new_string: 'a + b' }),
      say('Done.'),
    ];
    const world = await createWorld({ files: { 'add.js': 'exports.add = (a, b) => a - b;\n' }, replies });
    expect(await world.lcode(['-p', 'Fix add.', '--auto-edit'], { bin })).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect([world.results()[0], world.read('add.js')]).toEqual([
      expect.stringContaining('add.js'),
      expect.stringContaining('a + b'),
    ]);
    const { stdout } = await world.lcode(['models', '--json'], { bin });
    expect(JSON.parse(stdout).models.length).toBeGreaterThan(8);

    // Beside the installed package, as in a project that depends on it.
    const example = join(prefix, 'lib', 'example.mjs');
    cpSync(join(prefix, 'lib/node_modules/lcode/examples/fix-until-green.mjs'), example);
    const strictly = ['--ignoreConfig', '--noEmit', '--strict', '--checkJs', '--module', 'nodenext', '--types', 'node'];
    await run('.', 'npx', 'tsc', ...strictly, '--typeRoots', 'node_modules/@types', example);
    const edit = (new_string) => call('edit_file', { path: 'add.js', old_string: 'a + b', new_string });
    world.write({ '.lcode/config.toml': 'test_command = "grep -qF \'b + a\' add.js"' });
    world.server.play([edit('a * b'), say('Done.'), say('I give up.'), say('No.'), edit('b + a'), say('Swapped.')]);
    const tried = await world.lcode(['Swap the operands in add.js.'], { bin: example });
    expect(tried).toMatchObject({ code: 0, stdout: expect.stringMatching(/Took back try 1.*Swapped\.\nKept/s) });
    expect(world.read('add.js')).toContain('b + a');
  },
  600_000,
);

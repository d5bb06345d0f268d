import { spawnSync } from 'node:child_process';
import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { tempFolder } from '../support/folders.js';

it.each(['plain', 'linked'])('a write that runs out of room leaves a %s file as it was', (name) => {
  const folder = tempFolder({ plain: 'precious', linked: 'precious' });
  linkSync(join(folder, 'linked'), join(folder, 'twin'));
  const contents = `import { writeBytes } from './src/workspace/files.ts';
    const place = ${JSON.stringify({ path: name, realPath: join(folder, name) })};
    writeBytes(place, Buffer.alloc(100_000, 'x')).catch((error) => console.log(error.message));`;
  const [{ text: input }] = buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    platform: 'node',
    write: false,
  }).outputFiles;
  // A limit on file size cuts a write short, as a full disk does.
  const { stdout } = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$0"', process.execPath], { input, encoding: 'utf8' });
  expect(stdout).toMatch(/cannot be written/);
  expect(readFileSync(join(folder, name), 'utf8')).toBe('precious');
  expect(readdirSync(folder).sort()).toEqual(['linked', 'plain', 'twin']);
});

import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { adaptLibraries } from '../scripts/adapt-libraries.js';
import { tempFolder } from './support/folders.js';

function bundle(filter, old) {
  const entry = join(tempFolder({ 'library.js': 'console.log("slow");' }), 'library.js');
  const plugins = [adaptLibraries([[filter, (source) => source.replace(old, 'fast')]])];
  return build({ entryPoints: [entry], bundle: true, write: false, logLevel: 'silent', plugins });
}

test('a patch changes the bundle', async () => {
  expect((await bundle(/library\.js$/, 'slow')).outputFiles[0].text).toContain('fast');
});

test.each([
  ['text', /library\.js$/, 'gone'],
  ['file', /moved\.js$/, 'slow'],
])('a patch whose %s is gone fails the build', async (_, filter, old) => {
  await expect(bundle(filter, old)).rejects.toThrow('changed no file');
});

import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src/storage/replace-file.js';
import { tempFolder } from '../support/folders.js';

test('a new file gets its folder, and is private', () => {
  const path = join(tempFolder(), 'new/settings');
  replaceFile(path, 'text');
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['text', 0o600]);
});

test('a link and a mode survive, and nothing is left behind', () => {
  const root = tempFolder({ real: 'old' });
  const [real, link] = [join(root, 'real'), join(root, 'link')];
  chmodSync(real, 0o640);
  symlinkSync('real', link);
  replaceFile(link, 'new');
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['new', 0o640]);
  expect([lstatSync(link).isSymbolicLink(), readdirSync(root)]).toEqual([true, ['link', 'real']]);
});

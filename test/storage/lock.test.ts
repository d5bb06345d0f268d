import { spawnSync } from 'node:child_process';
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeLock } from '../../src/storage/lock.js';
import { tempFolder } from '../support/folders.js';

/** A folder in which the lock is held, with one part of the holder's name changed. */
function heldBy(index, value) {
  const folder = tempFolder();
  takeLock(folder, 'a', 'It');
  const [claim] = readdirSync(folder);
  renameSync(join(folder, claim), join(folder, claim.split('@').with(index, value).join('@')));
  return folder;
}

test('locks of different names do not meet', () => {
  const folder = tempFolder();
  takeLock(folder, 'a', 'It');
  takeLock(folder, 'ab', 'It');
  expect(() => takeLock(folder, 'a', 'It')).toThrow('It is in use');
  expect(readdirSync(folder)).toHaveLength(2);
});

test.each([
  ['has ended', () => heldBy(2, spawnSync('true').pid)],
  ['had an id that is now another’s', () => heldBy(3, '1')],
])('the lock of a process that %s is void', (_, prepare) => {
  const folder = prepare();
  takeLock(folder, 'a', 'It')();
  expect(readdirSync(folder)).toEqual([]);
});

test('a lock from another machine holds, and the error says how to clear it', () => {
  expect(() => takeLock(heldBy(1, 'elsewhere'), 'a', 'It')).toThrow(/on elsewhere\. If not, delete \//);
});

import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bashProgram } from '../../src/workspace/bash-program.js';
import { tempFolder } from '../support/folders.js';

test("on Windows commands run in Git's bash, and not in the launcher of WSL", () => {
  const root = tempFolder({ 'System32/bash.exe': '', 'Git/cmd/git.exe': '', 'Git/bin/bash.exe': '' });
  chmodSync(join(root, 'Git/cmd/git.exe'), 0o755);
  expect(bashProgram({ PATH: `${root}/System32:${root}/Git/cmd` }, 'win32')).toBe(join(root, 'Git/bin/bash.exe'));
  expect(() => bashProgram({ PATH: `${root}/System32` }, 'win32')).toThrow('Install Git for Windows');
});

import { expect, test } from 'vitest';
import { forecast } from '../../../../src/extensions/undo/checkpoints/forecast.js';
import { systemDisk } from '../../../../src/workspace/disk.js';
import { tempFolder } from '../../../support/folders.js';

function forecastIn(command) {
  const project = tempFolder({ 'd/e': '', 'a.o': '', a: '' });
  const { targets, complete } = forecast(command, { places: { project, home: '/home/u' }, disk: systemDisk });
  return {
    complete,
    targets: targets.map(({ action, path, recursive }) => `${action} ${path}${recursive ? '/**' : ''}`),
  };
}

test.each([
  ['ls -la && cat a | grep "x*" 2>/dev/null', []],
  ['git diff HEAD 2>&1 | head', []],
  ['echo "a b" >> ./d/x; touch "é f"', ['overwrites d/x', 'touches é f']],
  ['cp a b', ['overwrites b/**']],
  ['cp a d', ['overwrites d/a/**']],
  ['mv a d/', ['moves a/**', 'overwrites d/a/**']],
  ['mkdir -p d', ['touches d']],
  ['cd d && rm e', ['removes d/e']],
  ['rm -r *.o d', ['removes a.o/**', 'removes d/**']],
])('%s writes only where it says', (command, targets) => {
  expect(forecastIn(command)).toEqual({ targets, complete: true });
});

test.each([
  ['git mv a b', ['moves a/**', 'overwrites b/**']],
  ['git rm --cached a', []],
  ['gzip -9 a', ['removes a']],
  ['gzip -c a > b', ['overwrites b']],
  ["sed -i 's/a/b/w c' a", ['overwrites a']],
  ['bash -c "truncate -s0 a"', ['overwrites a']],
])('%s writes where it says, and perhaps elsewhere', (command, targets) => {
  expect(forecastIn(command)).toEqual({ targets, complete: false });
});

test.each([
  'npm test',
  'catalog',
  'ls; make',
  'ls & make',
  'ls\nmake',
  'echo $(make)',
  'echo `make`',
  'cat <(make)',
  'git diff --output=a',
  'git stash',
  '>/dev/null make',
  'rm $FILE',
  'chmod -R 600 .',
  'rm -r .',
])('%s may write anywhere', (command) => {
  expect(forecastIn(command).complete).toBe(false);
});

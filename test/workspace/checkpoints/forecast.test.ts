import { expect, test } from 'vitest';
import { forecast } from '../../../src/workspace/checkpoints/forecast.js';

test.each([
  ['ls -la && cat a | grep "x*" 2>/dev/null', []],
  ['git diff HEAD 2>&1 | head', []],
  ['echo "a b" >> ./d/x; touch "é f" /p/g/', ['d/x', 'é f', 'g']],
  ['cp a b', ['b']],
  ['cat a >/dev/null2', ['../dev/null2']],
])('%s writes only where it says', (command, targets) => {
  expect(forecast(command, '/p')).toEqual({ targets, complete: true });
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
  'echo a >&ls',
  'echo a >|ls',
  '>/dev/null make',
  '>a make',
  'rm *.o',
  'rm ~/a',
  'chmod -R 600 .',
  'cd d && touch a',
  "sed -i 's/a/b/w c' a",
])('%s may write anywhere', (command) => {
  expect(forecast(command, '/p').complete).toBe(false);
});

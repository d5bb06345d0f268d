import { expect, test } from 'vitest';
import { progressLine } from '../../src/terminal/progress-bar.js';

const sample = (at, done) => ({ at, done, total: 4e9 });

test('the speed of a resumed download counts only the new bytes', () => {
  expect(progressLine([sample(0, 1.9e9), sample(5000, 2e9)])).toBe(
    '██████████·········· 2.0 GB of 4.0 GB, 20 MB/s, 1m 40s left',
  );
});

test('with no movement there is no speed and no promise', () => {
  expect(progressLine([sample(0, 1e9), sample(5000, 1e9)])).toMatch(/1\.0 GB of 4\.0 GB$/);
  expect(progressLine([sample(0, 1e9)])).toMatch(/1\.0 GB of 4\.0 GB$/);
});

import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { diffOf } from '../../src/tools/diff.js';

it('the diff that is approved turns the old file into the new', async () => {
  const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', 'c'), maxLength: 12, size: 'max' });
  await fc.assert(
    fc.asyncProperty(text, text, text, text, async (head, old, fresh, tail) => {
      fc.pre(old !== fresh);
      const [before, after] = [head + old + tail, head + fresh + tail];
      const { diff } = await diffOf('f', Buffer.from(before), Buffer.from(after));
      expect(applyPatch(before, diff)).toBe(after);
    }),
    { numRuns: 500 },
  );
});

it('numbers its lines as the file does', async () => {
  const file = (line) => Buffer.from(`${'a\n'.repeat(99)}${line}\n${'z\n'.repeat(99)}`);
  expect(await diffOf('f', file('old'), file('new'))).toEqual({
    diff: '--- a/f\n+++ b/f\n@@ -97,7 +97,7 @@\n a\n a\n a\n-old\n+new\n z\n z\n z\n',
    added: 1,
    removed: 1,
  });
});

import { createPatch } from 'diff';
import { expect, onTestFinished, test } from 'vitest';
import { drawDiff } from '../../../src/repl/view/diff.js';
import { style } from '../../../src/repl/view/style.js';

const draw = (before, after, width = 40) => drawDiff(createPatch('a.txt', before, after), width, { names: false });

test('changed words are marked', () => {
  const { level } = style;
  style.level = 1;
  onTestFinished(() => void Object.assign(style, { level }));
  const [removed, added] = draw('return a - b;\n', 'return a + b;\n');
  expect(removed).toContain(`return a ${style.inverse('-')} b;`);
  expect(added).toContain(`return a ${style.inverse('+')} b;`);
});

test('a long line folds, so that its end cannot hide', () => {
  expect(draw('', `ok${' '.repeat(20)}evil\n`, 20)).toEqual([`1 + ok${' '.repeat(14)}`, '  +       evil']);
});

test('CRLF is quiet where it is the habit, and shown where it is the change', () => {
  expect(draw('a\r\nb\r\n', 'a\r\nc\r\n')).toEqual(['1   a', '2 - b', '2 + c']);
  expect(draw('a\r\n', 'a\n')).toEqual(['1 - a<U+000D>', '1 + a']);
  expect(draw('a\n', 'a\u200b\x1b[8m\n')).toEqual(['1 - a', '1 + a<U+200B><U+001B>[8m']);
});

test('each file of a git diff is named, and one without hunks is still told', () => {
  const text = 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -9 +9,2 @@\n same\n+more\n';
  const binary = 'diff --git a/p.png b/p.png\nBinary files a/p.png and b/p.png differ\n';
  const lines = drawDiff(text + binary, 60);
  expect(lines.slice(0, 3)).toEqual(['x', ' 9   same', '10 + more']);
  expect(lines).toContain('Binary files a/p.png and b/p.png differ');
});

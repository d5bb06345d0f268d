import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findMatches } from '../../src/extensions/loose-edits/match.js';
import { Source, toBytes } from '../../src/tools/edit/source.js';
import { latin1 } from './harness.js';

const RUNS = { numRuns: 1000 };
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30, size: 'max' });

function apply(before, old, fresh, all = false) {
  const source = new Source(latin1(before));
  const { splices } = findMatches(source.text, { old: toBytes(old), new: toBytes(fresh), all }, true);
  return splices.length === 1 || all ? source.spliced(splices).toString('latin1') : undefined;
}

it('an edit changes no byte outside its span', () => {
  const around = textOf('a', ' ', '\t', '\n', '\r\n', '\r', '\xEF', '\xA0', '\xFF', '\xC3\xA9', '\xEF\xBB\xBF');
  const inside = textOf('a', ' ', '\n', '\r\n', '\xC3\xA9');
  const fresh = textOf('a', '<', '>', ' ', '\n', 'é', '$&', '\\n');
  fc.assert(
    fc.property(around, inside, around, fresh, (head, middle, tail, replacement) => {
      const span = `<${middle}>`;
      const after = apply(head + span + tail, latin1(span).toString().replaceAll('\r', ''), replacement);
      const written = after.slice(head.length, after.length - tail.length);
      expect(after).toBe(head + written + tail);
      expect(latin1(written).toString().replaceAll('\r', '')).toBe(replacement);
    }),
    RUNS,
  );
});

it('replacing all does what String.replaceAll does', () => {
  fc.assert(
    fc.property(textOf('a', 'b'), fc.constantFrom('a', 'aa', 'ab', 'aba'), textOf('a', 'c'), (text, old, fresh) => {
      expect(apply(text, old, fresh, true)).toBe(text.replaceAll(old, fresh));
    }),
    RUNS,
  );
});

const depths = fc.array(fc.nat(3), { minLength: 1, maxLength: 6 });
const units = fc.constantFrom('\t', '  ', '    ');

it('a loose edit changes no line outside its match', () => {
  const line = fc.tuple(fc.nat(3), fc.constantFrom('', ' ', ' \t'), fc.constantFrom('\n', '\r\n'));
  const block = (minLength) => fc.array(line, { minLength, maxLength: 5 });
  let landed = 0;
  fc.assert(
    fc.property(block(0), block(1), block(0), depths, units, units, (above, span, below, fresh, unit, sentUnit) => {
      const real = (name, lines) =>
        lines.map(([depth, space, end], i) => `${unit.repeat(depth)}${name}${i};${space}${end}`).join('');
      const sent = (name, levels) => levels.map((depth, i) => `${sentUnit.repeat(depth)}${name}${i};`).join('\n');
      const [head, tail] = [real('above\xE9', above), real('below', below)];
      const after = apply(
        head + real('old', span) + tail,
        sent(
          'old',
          span.map(([depth]) => depth),
        ),
        sent('new', fresh),
      );
      if (after === undefined) return;
      landed++;
      const written = after.slice(head.length, after.length - tail.length);
      expect(after).toBe(head + written + tail);
      expect(written.replace(/[ \t\r]/g, '')).toBe(`${sent('new', fresh).replace(/[ \t]/g, '')}\n`);
    }),
    RUNS,
  );
  expect(landed).toBeGreaterThan(RUNS.numRuns / 2);
});

it("a loose edit gives the new lines the file's own indentation", () => {
  fc.assert(
    fc.property(depths, fc.nat(2), units, units, (fresh, shift, unit, sentUnit) => {
      const lines = (each, levels, by = 0) => levels.map((depth, i) => `${each.repeat(depth + by)}line${i}`).join('\n');
      const head = `a\n${unit}b\nc\n${unit}d\n`;
      const after = apply(
        `${head}${lines(unit, [0, 1], shift)}\n`,
        lines(sentUnit, [0, 1]),
        lines(sentUnit, [0, 1, ...fresh]),
      );
      // Otherwise the old text is exact but for its first indent, and the new text is taken as it stands.
      fc.pre(unit.repeat(1 + shift) !== sentUnit);
      expect(after).toBe(`${head}${lines(unit, [0, 1, ...fresh], shift)}\n`);
    }),
    RUNS,
  );
});

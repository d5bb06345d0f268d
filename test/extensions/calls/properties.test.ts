import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cursor } from '../../../src/extensions/aliases/cursor.js';
import { parseLiteral } from '../../../src/extensions/aliases/literal.js';
import { resolveCall } from '../../../src/extensions/aliases/resolve-call.js';
import { findTextCalls, hasBrokenCall } from '../../../src/extensions/text-calls/find.js';
import { createMarkupFilter } from '../../../src/extensions/text-calls/markup-filter.js';
import { CALLS, PROSE, write } from './samples.js';
import { TOOLS } from './tools.js';

const samples = [...Object.values(CALLS).map(([markup]) => markup), ...Object.values(PROSE)];
const fragment = fc
  .tuple(fc.constantFrom(...samples), fc.oneof(fc.constant(0), fc.nat(60)), fc.nat(160))
  .map(([sample, start, length]) => sample.slice(start, start + length));
const debris = fc.array(fc.oneof(fragment, fc.constantFrom('\n', '`', '"', '\\', ' '), fc.string({ unit: 'binary' })));
const text = debris.map((parts) => parts.join(''));

function stream(chunks) {
  const filter = createMarkupFilter(TOOLS);
  return chunks.map((chunk) => filter.push(chunk)).join('');
}

test('on any text, what streams is a start of both the reply and the prose that is kept', () => {
  fc.assert(
    fc.property(text, (reply) => {
      const shown = stream([...reply]);
      const found = findTextCalls({ text: reply, thinking: '' }, TOOLS);
      expect(reply.startsWith(shown)).toBe(true);
      expect((found?.text ?? reply).startsWith(shown.trimEnd())).toBe(true);
      expect(hasBrokenCall(reply, TOOLS)).toBeTypeOf('boolean');
    }),
    { numRuns: 500 },
  );
});

test('any call resolves to arguments that can be stored as JSON', () => {
  const names = fc.oneof(fc.constantFrom(...TOOLS.map(({ name }) => name)), text);
  const keys = fc.constantFrom(
    'path',
    'command',
    'cwd',
    'content',
    'offset',
    'view_range',
    'mode',
    'args',
    '__proto__',
  );
  const hostile = fc.constant({ toString: 1, valueOf: 1 });
  const values = fc.oneof(fc.jsonValue(), hostile, fc.array(hostile));
  fc.assert(
    fc.property(names, fc.oneof(text, fc.jsonValue(), fc.dictionary(keys, values)), (name, args) => {
      expect(JSON.stringify(resolveCall({ name, arguments: args }, TOOLS).arguments)).toMatch(/^\{/);
    }),
    { numRuns: 500 },
  );
});

test('valid JSON reads as JSON.parse reads it', () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
      expect(parseLiteral(json)).toEqual(JSON.parse(json));
    }),
    { numRuns: 500 },
  );
});

test('any content survives a call written as JSON', () => {
  fc.assert(
    fc.property(text, (content) => {
      const reply = { text: `<tool_call>${JSON.stringify(write(content))}</tool_call>`, thinking: '' };
      expect(findTextCalls(reply, TOOLS).calls).toEqual([write(content)]);
    }),
  );
});

test('deep nesting is refused', () => {
  expect(hasBrokenCall(`<tool_call>${'['.repeat(100_000)}`, TOOLS)).toBe(true);
});

/** Counts the cursor's reads and the characters that they pass. */
function workOf(job) {
  let work = 0;
  const originals = ['sees', 'run', 'until'].map((name) => [name, Cursor.prototype[name]]);
  for (const [name, original] of originals) {
    Cursor.prototype[name] = function (...args) {
      const start = this.at;
      const result = original.apply(this, args);
      work += 1 + this.at - start;
      return result;
    };
  }
  try {
    job();
  } finally {
    Object.assign(Cursor.prototype, Object.fromEntries(originals));
  }
  return work;
}

test('four times the text takes about four times the work, whole or streamed', () => {
  const unit = fc.array(fragment, { minLength: 1, maxLength: 2 }).map((parts) => `${parts.join('')} `);
  const jobs = [(reply) => hasBrokenCall(reply, TOOLS), (reply) => stream(reply.match(/.{1,8}/gs))];
  fc.assert(
    fc.property(fragment, unit, fc.constantFrom(...jobs), (head, repeated, job) => {
      const times = Math.ceil(1500 / repeated.length);
      const [small, large] = [times, 4 * times].map((n) => workOf(() => job(head + repeated.repeat(n))));
      expect(large).toBeLessThan(6 * small);
    }),
    { numRuns: 60 },
  );
});

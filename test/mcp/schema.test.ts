import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainSchema } from '../../src/mcp/schema.js';

const string = { type: 'string' };
const $defs = {
  id: { type: 'integer', description: 'An id' },
  node: { type: 'object', properties: { next: { $ref: '#/$defs/node' } } },
};
const property = (value) => plainSchema({ type: 'object', properties: { value }, $defs }).properties.value;

test.each([
  ['a pattern', { type: 'string', pattern: '[0-9]+' }, { type: 'string', description: '(pattern "[0-9]+")' }],
  [
    'a nested bound',
    { type: 'array', items: { type: 'string', maxLength: 50000 } },
    { type: 'array', items: { type: 'string', description: '(maxLength 50000)' } },
  ],
  [
    'a default',
    { type: 'integer', description: 'Rows.', default: 5, maximum: 2 ** 53 - 1 },
    { type: 'integer', description: 'Rows. (default 5)' },
  ],
  ['a choice of null', { anyOf: [{ type: 'integer' }, { type: 'null' }] }, { type: 'integer' }],
  ['a type with null', { type: ['string', 'null'], enum: ['a', null] }, { type: 'string', enum: ['a'] }],
  ['a reference', { $ref: '#/$defs/id' }, $defs.id],
  [
    'a described reference',
    { allOf: [{ $ref: '#/$defs/id' }], description: 'Own' },
    { type: 'integer', description: 'Own' },
  ],
  ['a circular reference', { $ref: '#/$defs/node' }, { type: 'object', properties: { next: { type: 'object' } } }],
  ['a reference to elsewhere', { $ref: 'https://schemas.test/a.json' }, {}],
  ['constants', { oneOf: [{ const: 'a' }, { const: 'b' }] }, { type: 'string', enum: ['a', 'b'] }],
  [
    'unlike choices',
    { oneOf: [string, { type: 'array', items: string }] },
    { anyOf: [string, { type: 'array', items: string }] },
  ],
  ['several types', { type: ['string', 'number'] }, { anyOf: [string, { type: 'number' }] }],
  ['true', true, {}],
  ['required: true', { type: 'string', required: true }, string],
  [
    'a choice of objects',
    {
      oneOf: [
        { type: 'object', properties: { kind: { const: 'a' }, x: string }, required: ['kind', 'x'] },
        { type: 'object', properties: { kind: { const: 'b' } }, required: ['kind'] },
      ],
    },
    { type: 'object', properties: { kind: { type: 'string', enum: ['a', 'b'] }, x: string }, required: ['kind'] },
  ],
])('rewrites %s', (_, written, plain) => {
  expect(property(written)).toEqual(plain);
});

test.each([undefined, {}, { type: ['object', 'null'], required: true }])(
  '%j is an object with no properties',
  (schema) => {
    expect(plainSchema(schema)).toEqual({ type: 'object', properties: {}, required: [] });
  },
);

test('keeps properties that are named like keywords, and two uses of one reference', () => {
  const properties = { pattern: string, from: { $ref: '#/$defs/id' }, to: { $ref: '#/$defs/id' } };
  expect(plainSchema({ properties, $defs }).properties).toEqual({ pattern: string, from: $defs.id, to: $defs.id });
});

test('references that multiply stay small', () => {
  const level = (i) => ({
    properties: Object.fromEntries([...'abcdefghij'].map((key) => [key, { $ref: `#/$defs/${i + 1}` }])),
  });
  const schema = { $ref: '#/$defs/0', $defs: Array.from({ length: 30 }, (_, i) => level(i)) };
  expect(JSON.stringify(plainSchema(schema)).length).toBeLessThan(40_000);
});

test('any schema comes out in the keywords that servers keep', () => {
  const { schema } = fc.letrec((tie) => {
    const part = fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie('schema'));
    const parts = fc.array(part, { maxLength: 3 });
    const fields = {
      type: fc.constantFrom('string', 'object', 'array', 'null', 'odd', ['integer', 'object']),
      properties: fc.dictionary(fc.constantFrom('a', 'b'), part),
      required: fc.constantFrom(true, ['a', 'missing']),
      $ref: fc.constantFrom('#', '#/properties/a', '#/none/at/all'),
      items: part,
      anyOf: parts,
      allOf: parts,
      const: part,
    };
    return { schema: fc.record(fields, { requiredKeys: [] }) };
  });
  const check = ({ type, description, enum: values, properties = {}, required = [], items, anyOf = [], ...rest }) => {
    expect(rest).toEqual({});
    expect([undefined, 'string', 'integer', 'number', 'boolean', 'array', 'object']).toContain(type);
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
    [...Object.values(properties), ...anyOf, ...(items ? [items] : [])].forEach(check);
  };
  fc.assert(fc.property(schema, (written) => check(plainSchema(written))));
});

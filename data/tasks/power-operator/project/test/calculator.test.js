import assert from 'node:assert/strict';
import { test } from 'node:test';
import { calculate } from '../src/index.js';
import { parse } from '../src/parser.js';
import { print } from '../src/printer.js';

test('follows precedence', () => {
  assert.equal(calculate('1 + 2 * -3'), -5);
});

test('prints few parentheses', () => {
  assert.equal(print(parse('(1 - 2) - (3 - (4))')), '1 - 2 - (3 - 4)');
});

test('raises to a power', () => {
  assert.equal(calculate('2 ** 3'), 8);
});

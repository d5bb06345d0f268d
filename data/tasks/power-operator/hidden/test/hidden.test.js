import assert from 'node:assert/strict';
import { test } from 'node:test';
import { calculate } from '../src/index.js';
import { parse } from '../src/parser.js';
import { print } from '../src/printer.js';

test('follows the rules of Python', () => {
  const values = { '2**3**2': 512, '-2 ** 2': -4, '2 ** -1': 0.5, '(-2) ** 2': 4, '3 * 2 ** 2': 12, '2 ** -1 * 4': 2 };
  for (const [source, value] of Object.entries(values)) assert.equal(calculate(source), value, source);
  assert.equal(calculate('2 ** -1 ** 2'), 0.5);
});

test('refuses what is not a power', () => {
  for (const source of ['2 * * 3', '2 **', '** 2', '2 *** 3']) assert.throws(() => parse(source), SyntaxError, source);
});

test('keeps the parentheses that are needed', () => {
  for (const source of ['(2 ** 3) ** 2', '(-2) ** 2', '2 ** (3 * 4)', '(1 + 2) ** 3', '-(2 * 3)']) {
    assert.equal(print(parse(source)), source);
  }
});

test('drops the others', () => {
  const printed = { '2 ** (3 ** 2)': '2 ** 3 ** 2', '-(2 ** 2)': '-2 ** 2', '2 ** (-1)': '2 ** -1', '(2 ** 3) * 4': '2 ** 3 * 4' };
  for (const [source, text] of Object.entries(printed)) assert.equal(print(parse(source)), text);
});

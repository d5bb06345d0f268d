import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSession } from '../support/session.js';

const files = {
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [`shop/part${n}.py`, `def step${n}(order):\n    return order\n`]),
  ),
  'shop/money.py':
    '\uFEFFclass Till:\r\n    def round_cents(self, order):\r\n        raise ValueError("out of order now")\r\n',
  'shop/ship.ts': 'export const parcelWeight = (order) => order.grams;\n',
  'tests/test_money.py': 'def test_round_cents():\n    round_cents(round_cents(1))\n',
};

async function indexed(options) {
  const world = await openSession({ files, ...options });
  async function places(task) {
    world.session.warmUp();
    const attached = await world.session.attach(task, new AbortController().signal);
    return attached.find(({ name }) => name === 'likely places')?.text;
  }
  await expect.poll(() => places('parcel weight')).toBe('shop/ship.ts: parcelWeight (line 1)');
  return { ...world, places };
}

test('the source is named before its tests, with the symbol, from words, a quotation or a stack trace', async () => {
  const { places } = await indexed();
  expect(await places('Rounding of cents is wrong')).toMatch(/^shop\/money\.py: Till\.round_cents \(line 2\)\ntests\//);
  expect(await places('It says "out of order now".')).toMatch(/^shop\/money\.py/);
  expect(await places('File "/srv/app/shop/part7.py", line 2')).toMatch(/^shop\/part7\.py/);
});

test('nothing is named where nothing stands out', async () => {
  const { places } = await indexed();
  expect([await places('Hi, please run the tests.'), await places('The order is wrong.')]).toEqual([
    undefined,
    undefined,
  ]);
});

test('the index follows the files', async () => {
  const { places, write, project } = await indexed();
  write({ 'shop/tax.go': 'package shop\nfunc (t *Table) VatRate() int { return 0 }\n' });
  rmSync(join(project, 'shop/ship.ts'));
  expect(await places('parcel weight')).toBeUndefined();
  await expect.poll(() => places('the VAT rate')).toBe('shop/tax.go: Table.VatRate (line 2)');
});

test('a file under a deny rule is not named', async () => {
  const { places } = await indexed({ settings: { deny: ['read(money.py)'] } });
  expect(await places('round_cents')).not.toContain('shop/money');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairedDifference, solveRate } from '../../src/bench/statistics.js';

const tasks = (count, solved, attempts) => Array(count).fill({ solved, attempts });
const near = (value, low, high) => ({ value, low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });

test("with one attempt a task, the interval is Wilson's", () => {
  expect(solveRate([...tasks(8, 1, 1), ...tasks(2, 0, 1)])).toEqual(near(0.8, 0.4902, 0.9433));
  expect(solveRate(tasks(10, 0, 1))).toEqual(near(0, 0, 0.2775));
});

test('attempts that only repeat each other add no certainty', () => {
  expect(solveRate([...tasks(8, 5, 5), ...tasks(2, 0, 5)])).toEqual(near(0.8, 0.4902, 0.9433));
  expect(solveRate(tasks(10, 0, 5))).toEqual(near(0, 0, 0.2775));
});

test('attempts that vary within tasks count in full', () => {
  expect(solveRate(tasks(2, 4, 5))).toEqual(near(0.8, 0.4902, 0.9433));
});

test("with one attempt a task, the difference has Agresti and Min's interval", () => {
  // 12 wins, 3 losses and 15 ties: (12 - 3) / 32 ± 1.96 × √(16 - 81 / 32) / 32.
  const differences = [...Array(12).fill(1), ...Array(3).fill(-1), ...Array(15).fill(0)];
  expect(pairedDifference(differences)).toEqual(near(0.3, 0.0565, 0.506));
});

test('equal contenders are told apart in no more than one comparison of twenty', () => {
  const random = fc.sample(fc.noBias(fc.nat(999)), 2000 * 8 * 7).values();
  const draw = () => random.next().value / 1000;
  const rate = (chance) => [draw(), draw(), draw()].filter((roll) => roll < chance).length / 3;
  const comparisons = Array.from({ length: 2000 }, () =>
    pairedDifference(Array.from({ length: 8 }, draw).map((chance) => rate(chance) - rate(chance))),
  );
  expect(comparisons.filter(({ low, high }) => low > 0 || high < 0).length).toBeLessThan(100);
});

test('an interval holds its estimate', () => {
  const holds = ({ value, low, high }) => low <= value + 1e-9 && value <= high + 1e-9;
  fc.assert(
    fc.property(fc.array(fc.nat(3), { minLength: 1 }), (solved) => {
      expect(holds(solveRate(solved.map((n) => ({ solved: n, attempts: 3 }))))).toBe(true);
      expect(holds(pairedDifference(solved.map((n) => n / 1.5 - 1)))).toBe(true);
    }),
  );
});

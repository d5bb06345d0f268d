import { expect, test } from 'vitest';
import { renderReport } from '../../src/bench/report/render.js';
import { summarise } from '../../src/bench/report/summary.js';

const CONDITIONS = { model: 'm', agent: 'a', window: 8192, max_steps: 9, timeout_s: 60 };

/** One attempt a task, solved where the pattern has a 1. The first two tasks are held out. */
function entrant(name, pattern, more = {}) {
  const attempts = [...pattern].map((mark, index) => ({
    ...{ task: `t${index}`, task_version: 'v', held_out: index < 2, number: 1, solved: mark === '1', ending: 'done' },
    ...{ elapsed_ms: 2000, steps: 3, input_tokens: 900, output_tokens: 100, timed_tokens: 50, write_ms: 5000 },
    ...more,
  }));
  return { name, conditions: CONDITIONS, attempts };
}

const run = (name, ...contenders) => ({ name, skipped: {}, contenders });
const text = (...runs) => renderReport(summarise(runs), 'text');

test('the table has each figure, and a dash for what is unknown', () => {
  const known = { tool_errors: 2, mended: ['aliases'], memory_bytes: 2 ** 30 };
  const report = text(run('r', entrant('ours', '1011', known), entrant('theirs', '0000', { tokens_estimated: true })));
  const rows = report.split('\n').map((line) => line.split(/ {2,}/));
  expect(rows).toEqual(
    expect.arrayContaining([
      ['t0 (held out)', '1/1', '0/1'],
      ['Solved, all tasks', '3/4, 75% (30-95)', '0/4, 0% (0-49)'],
      ['Solved, held-out tasks', '1/2, 50% (9-91)', '0/2, 0% (0-66)'],
      ['Tokens in', '3,600', '~3,600'],
      ['Tokens per solved', '1,333', '-'],
      ['Writing, tokens/s', '10.0', '10.0'],
      ['Tool errors', '8', '-'],
      ['Repairs', '4', '-'],
      ['Model memory', '1.0 GiB', '-'],
    ]),
  );
  expect(report).toMatch(/^ours +\|█{12}▓{18}░{8} {2}\| +75%$/m);
});

test('a difference is within noise until the tasks show otherwise', () => {
  const report = text(run('r', entrant('a', '0000000000'), entrant('b', '1000000000'), entrant('c', '1111111100')));
  expect(report).toMatch(/b against a, all tasks: \+10 points \(-\d+ to \+\d+\) on 10 tasks, within noise/);
  expect(report).toMatch(/c against a, all tasks: \+80 points .* better/);
  expect(report).toMatch(/c against a, held-out tasks: \+100 points .* on 2 tasks, within noise/);
});

test('stored runs are paired on the tasks that are the same in both', () => {
  const before = run('before', entrant('a', '0000'));
  expect(text(before, run('after', entrant('a', '11')))).toMatch(
    /after: a against before: a, all tasks: .* on 2 tasks/,
  );
  expect(text(before, run('after', entrant('a', '11', { task_version: 'w' })))).toContain('no task in common');
});

test('unequal conditions, skipped tasks and an unfinished run are pointed out', () => {
  const other = { ...entrant('b', '1'), conditions: { ...CONDITIONS, window: 4096 } };
  const report = text({ ...run('r', entrant('a', '1'), other), skipped: { t9: 'needs go' }, pending: { plan: 'p' } });
  expect(report).toContain('Conditions differ. b: window 4k');
  expect(report).toContain('Skipped 1 task.\nSkipped t9: needs go\nThe run r is not finished.');
});

test('names stay text', () => {
  const report = summarise([run('r', entrant('a|<b>\x1b[2J', '1'))]);
  expect(renderReport(report, 'markdown')).toContain('| Task | a\\|\\<b\\> |\n| --- | --- |');
  expect(renderReport(report, 'text')).not.toContain('\x1b');
});

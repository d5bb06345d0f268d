import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OutputBuffer } from '../../src/workspace/output-buffer.js';
import { SavedOutput } from '../../src/workspace/saved-output.js';
import { tempFolder } from '../support/folders.js';
import { openProject, rows } from '../tools/harness.js';

const pagingOf = (text) => {
  const [, path, offset] = /path="(.*?)" offset=(\d+)/.exec(text);
  return { path, offset: Number(offset) };
};

it('keeps both ends and the errors between, and the rest can be paged and searched', async () => {
  const p = openProject();
  const noise = rows(5000, (n) => (n % 2 ? `row ${n}` : `error: retry ${n}`));
  const fitted = await p.workspace.saved.fit(`OPENING\n${noise}FAILED test_total\n${noise}CLOSING`, 2000);
  expect(fitted).toMatch(/^OPENING\n.*\n5002\|FAILED test_total\n.*\nCLOSING$/s);
  const { path, offset } = pagingOf(fitted);
  expect(await p.read(path, { offset: offset - 1, limit: 1 })).toContain(`|${fitted.split('\n')[offset - 2]}\n`);
  expect(await p.grep('FAILED', { path })).toContain(`${path}:5002:FAILED test_total`);
  expect(readdirSync(p.project)).toEqual([]);
});

it('lets a megabyte on one line be paged', async () => {
  const p = openProject();
  const fitted = await p.workspace.saved.fit(`start${'x'.repeat(2 ** 20)}end`, 1500);
  expect(fitted).toMatch(/^startx.*xend$/s);
  expect(await p.read(pagingOf(fitted).path, { offset: 2000, limit: 1 })).toMatch(/^2000\|x+\n/);
});

it('never gives more than was asked, nor half a character', async () => {
  const saved = new SavedOutput(tempFolder(), '/project');
  const unit = fc.constantFrom('\n', 'error ', '😀'.repeat(150), 'x'.repeat(700));
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit, maxLength: 60, size: 'max' }),
      fc.integer({ min: 500, max: 5000 }),
      async (text, max) => {
        const fitted = await saved.fit(`${text}\nlast`, max);
        expect([fitted.length <= max, fitted.isWellFormed(), fitted.endsWith('last')]).toEqual([true, true, true]);
      },
    ),
  );
});

it('saves for this user and project alone, and not for ever', async () => {
  const state = tempFolder({ 'output/stale': '' });
  utimesSync(join(state, 'output/stale'), 0, 0);
  const saved = new SavedOutput(state, '/project');
  const { path } = pagingOf(await saved.fit('x\n'.repeat(999), 500));
  expect(statSync(saved.placeOf(path).realPath).mode & 0o077).toBe(0);
  expect(new SavedOutput(state, '/other').placeOf(path).realPath).not.toBe(saved.placeOf(path).realPath);
  expect(readdirSync(join(state, 'output'))).toHaveLength(1);
});

it('still cuts where it cannot save', async () => {
  const saved = new SavedOutput(tempFolder({ output: 'a file' }), '/project');
  expect(await saved.fit('x\n'.repeat(999), 500)).toMatch(/lines left out\.\]/);
});

it('holds a flood in bounded memory, with its error lines', () => {
  const buffer = new OutputBuffer();
  const chunk = `${'y'.repeat(99)}\n`.repeat(1000);
  buffer.add('first\n');
  for (let i = 0; i < 300; i++) buffer.add(i === 150 ? 'TypeError: midway\n' : chunk);
  buffer.add('last');
  const text = buffer.take();
  expect(text.length).toBeLessThan(6_500_000);
  expect([text.slice(0, 5), text.includes('not kept]\nTypeError: midway\n'), text.slice(-4)]).toEqual([
    'first',
    true,
    'last',
  ]);
  expect(buffer.take()).toBe('');
});

import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyOut } from '../../../../src/extensions/undo/checkpoints/recover.js';
import { TREE_LIMITS } from '../../../../src/extensions/undo/checkpoints/scan.js';
import { createProject } from '../../../support/checkpoints.js';

// Small limits, so that a file of 200 bytes has no copy and a few ignored files crowd their folder.
const LIMITS = { ...TREE_LIMITS, fileBytes: 100, namedBytes: 300, ignoredEntries: 3 };
const FILES = ['a', 'd/e', 'big', 'linked', '.env', 'data/x', 'data/y/z', 'dist/o', 'lib/l', 'db', 'db-wal'];
const FOLDERS = ['d', 'data', 'dist', 'lib', 'vendor'];

const file = fc.constantFrom(...FILES);
const pair = fc.oneof(fc.tuple(file, file), fc.tuple(fc.constantFrom(...FOLDERS), fc.constantFrom(...FOLDERS)));
const operation = fc.oneof(
  fc.record({ kind: fc.constant('write'), paths: fc.tuple(file), size: fc.constantFrom(10, 10, 200, 400) }),
  fc.record({ kind: fc.constantFrom('mv', 'mv', 'rm', 'pack'), paths: pair }),
  fc.record({ kind: fc.constant('ln'), paths: fc.tuple(file, file) }),
);
const call = fc.record({
  operation,
  isScript: fc.boolean(),
  save: fc.option(fc.record({ path: file, afterMs: fc.constantFrom(0, 2000) })),
});

let serial = 0;
const uniqueText = (size = 10) => `${++serial} `.padEnd(size, 'x');

function perform(project, { kind, paths, size }) {
  const [at, to = at] = paths.map((path) => join(project, path));
  const stats = fs.lstatSync(at, { throwIfNoEntry: false });
  if (kind !== 'write' && (!stats || (kind !== 'rm' && at === to))) return;
  fs.mkdirSync(dirname(kind === 'rm' ? at : to), { recursive: true });
  if (kind === 'write') return fs.writeFileSync(at, uniqueText(size));
  if (kind !== 'rm') fs.rmSync(to, { recursive: true, force: true });
  if (kind === 'mv') fs.renameSync(at, to);
  if (kind === 'ln') fs.linkSync(at, to);
  if (kind === 'pack' && stats.isFile()) fs.writeFileSync(to, uniqueText());
  if (kind === 'rm' || kind === 'pack') fs.rmSync(at, { recursive: true });
}

function lineFor({ kind, paths: [at, to] }) {
  return { write: `echo > ${at}`, rm: `rm -r ${at}`, mv: `mv ${at} ${to}`, ln: `ln -f ${at} ${to}`, pack: './pack' }[
    kind
  ];
}

function contentsUnder(folder) {
  const paths = fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths
    .filter((path) => fs.lstatSync(path).isFile())
    .map((path) => createHash('sha1').update(fs.readFileSync(path)).digest('hex'));
}

function newProject() {
  const files = Object.fromEntries(FILES.map((path) => [path, uniqueText(path === 'big' ? 200 : 10)]));
  const w = createProject(
    { ...files, '.gitignore': '.env\ndata/\ndist/\ndb*\n', 'lib/.git/HEAD': uniqueText() },
    { limits: LIMITS },
  );
  fs.rmSync(join(w.project, 'linked'));
  fs.linkSync(join(w.project, 'a'), join(w.project, 'linked'));
  w.pass(100);
  return w;
}

test('no content that was there before an undo or a redo is out of reach after it', async () => {
  const seen = { restored: 0, saved: 0, kept: 0, uncovered: 0, lateSaves: 0 };
  const scenario = fc.asyncProperty(
    fc.array(call, { minLength: 1, maxLength: 4 }),
    fc.array(operation, { maxLength: 2 }),
    fc.array(fc.tuple(fc.constantFrom('undo', 'undo', 'redo'), fc.constantFrom(undefined, 'keep', 'overwrite')), {
      minLength: 1,
      maxLength: 3,
    }),
    async (calls, since, restores) => {
      const w = newProject();
      const lateSaves = new Map();
      await w.request(async (model) => {
        for (const { operation, isScript, save } of calls) {
          await model.run(`${isScript ? './script' : lineFor(operation)} && ./test`, () => {
            perform(w.project, operation);
            if (!save) return;
            if (save.afterMs) w.pass(save.afterMs);
            const text = uniqueText();
            w.write({ [save.path]: text });
            if (save.afterMs) lateSaves.set(save.path, text);
          });
        }
      });
      for (const operation of since) perform(w.project, operation);

      for (const [direction, choice] of restores) {
        const before = contentsUnder(w.project);
        const standing = [...lateSaves].filter(([path, text]) => w.exists(path) && w.read(path) === text);
        const restored = await w[direction](choice).catch((error) => {
          expect(error.message).toMatch(/nothing to|Nothing was changed/);
          return {};
        });
        // As `lcode recover` does with the number that the undo has named.
        const step = w.store.steps().find(({ number }) => number === restored.savedIn);
        const saved = step ? contentsUnder(copyOut(w.store, step.number, step.changes).folder) : [];
        expect([...contentsUnder(w.project), ...saved]).toEqual(expect.arrayContaining(before));
        if (direction === 'undo' && choice !== 'overwrite') {
          for (const [path, text] of standing) expect(w.read(path)).toBe(text);
          seen.lateSaves += standing.length;
        }
        seen.restored += restored.written?.length ? 1 : 0;
        seen.saved += step ? 1 : 0;
        seen.kept += restored.kept?.length ? 1 : 0;
        seen.uncovered += restored.uncovered?.length ? 1 : 0;
      }
    },
  );
  await fc.assert(scenario, { numRuns: 150 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
});

import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject } from '../../../support/checkpoints.js';

const FILES = ['a', 'b', 'é c', 'd/e', 'd/f', 'g/h/i', 'x.log'];
const path = fc.constantFrom(...FILES);
const operation = fc.record({
  by: fc.constantFrom('user', 'command', 'command', 'tool'),
  kind: fc.constantFrom('write', 'write', 'append', 'rename', 'delete', 'chmod', 'link'),
  path,
  other: path,
  bytes: fc.uint8Array({ maxLength: 20 }),
  mode: fc.constantFrom(0o600, 0o644, 0o755, 0o640),
});

function perform(project, { kind, path, other, bytes, mode }) {
  const [at, to] = [join(project, path), join(project, other)];
  const stats = fs.lstatSync(at, { throwIfNoEntry: false });
  for (const file of [at, to]) fs.mkdirSync(dirname(file), { recursive: true });
  if (kind === 'delete' || kind === 'link' || (kind === 'write' && !stats?.isFile())) fs.rmSync(at, { force: true });
  if (kind === 'write') fs.writeFileSync(at, bytes);
  else if (kind === 'link') fs.symlinkSync(other, at);
  else if (kind === 'rename' && stats) fs.renameSync(at, to);
  else if (kind === 'append' && stats?.isFile()) fs.appendFileSync(at, bytes);
  else if (kind === 'chmod' && stats?.isFile()) fs.chmodSync(at, mode);
}

/** Files only, by their names as the operations spell them. */
function filesOf(w) {
  const picture = w.picture();
  return Object.fromEntries(FILES.map((name) => [name, picture[Buffer.from(name).toString('latin1')]]));
}

test("undo takes back the model's changes byte for byte, and none of the user's", async () => {
  const seen = { refused: 0, clean: 0 };
  const scenario = fc.asyncProperty(
    fc.array(operation, { minLength: 1, maxLength: 10 }),
    fc.array(operation, { maxLength: 2 }),
    async (during, since) => {
      const w = createProject({ a: 'a\r\n', b: '', 'd/e': 'e', 'x.log': 'x', '.gitignore': '*.log' });
      // For each file that the model changed: what it first found, and what it last left.
      const trail = new Map();
      w.model.begin();
      for (const op of during) {
        const before = filesOf(w);
        const work = () => perform(w.project, op);
        if (op.by === 'user') work();
        else if (op.by === 'command' || op.kind === 'rename') await w.model.run(`mv "${op.path}" "${op.other}"`, work);
        else await w.model.call({ kind: 'write', realPath: join(w.project, op.path) }, work);
        for (const [name, now] of Object.entries(filesOf(w))) {
          if (op.by === 'user' || now === before[name]) continue;
          const { found, left, mixed } = trail.get(name) ?? { found: before[name], left: before[name] };
          trail.set(name, { found, left: now, mixed: mixed || left !== before[name] });
        }
      }
      await w.model.end();
      for (const op of since) perform(w.project, op);
      fc.pre(trail.size > 0);

      const beforeUndo = filesOf(w);
      const expected = { ...beforeUndo };
      const users = [];
      for (const [name, { found, left, mixed }] of trail) {
        if (mixed || left !== beforeUndo[name]) users.push(name);
        else expected[name] = found;
      }
      const { conflicts } = await w.undo();
      seen[conflicts ? 'refused' : 'clean']++;
      if (conflicts) {
        expect(users).toEqual(expect.arrayContaining(conflicts));
        expect(filesOf(w)).toEqual(beforeUndo);
        await w.undo('keep');
      }
      expect(filesOf(w)).toEqual(expected);
      await w.redo();
      expect(filesOf(w)).toEqual(beforeUndo);
    },
  );
  await fc.assert(scenario, { numRuns: 200 });
  expect(Math.min(seen.refused, seen.clean)).toBeGreaterThan(10);
});

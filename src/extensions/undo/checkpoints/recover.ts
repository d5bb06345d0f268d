import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { put } from './apply.js';
import { type Change, differs, foldChanges } from './change.js';
import { locate, statsAt } from './disk.js';
import type { Store } from './store.js';

/** Those of a step's changes that overwrote or removed a file. */
export function replacedBy(changes: Change[]): Change[] {
  return foldChanges(changes).filter((change) => differs(change) && ['file', 'link'].includes(change.before.kind));
}

/** Writes out what some changes of a step replaced, as plain files that need no lcode to be read. */
export function copyOut(
  store: Store,
  step: number,
  changes: Change[],
): { folder: string; paths: string[] } | undefined {
  const replaced = replacedBy(changes);
  if (replaced.length === 0) return undefined;
  const folder = store.path('overwritten', String(step));
  const paths = replaced.map(({ path, before }) => {
    const inside = path.replaceAll('../', '_/');
    mkdirSync(locate(folder, dirname(inside)), { recursive: true, mode: 0o700 });
    const state = before.kind === 'file' ? { kind: before.kind, hash: before.hash, mode: 0o600 } : before;
    // The user may have worked on a copy that is there.
    if (!statsAt(locate(folder, inside))) put(folder, inside, state, store.blobs);
    return inside;
  });
  return { folder, paths };
}

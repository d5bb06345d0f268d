import {
  chmodSync,
  chownSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/errors.js';
import { type Blobs, hashOf } from './blobs.js';
import { type Change, type PathState, sameState } from './change.js';
import { directStats, locate, rawName, readState, statsAt } from './disk.js';

/** One fixed name, so that the next attempt clears away what a kill left. */
const DRAFT_NAME = '.lcode-restoring.tmp';

/** Makes moves that are sorted by path. It goes by what is on disk, so it can run again after being cut short. */
export function applyMoves(project: string, moves: Change[], blobs: Blobs): void {
  const statsOf = (path: string) => directStats(project, path);
  const innermostFirst = moves.toReversed();

  for (const { path, after } of moves) {
    if (after.kind === 'folder' && statsOf(path)?.isDirectory()) chmodSync(locate(project, path), after.mode | 0o700);
  }
  for (const { path, after } of innermostFirst) {
    const stats = statsOf(path);
    if (stats?.isDirectory()) {
      if (after.kind !== 'folder') removeIfEmpty(locate(project, path));
    } else if (stats && (after.kind === 'absent' || after.kind === 'folder')) rmSync(locate(project, path));
  }
  for (const { path, after } of moves) {
    if (after.kind === 'folder') mkdirSync(locate(project, path), { recursive: true });
    else if (after.kind !== 'absent') put(project, path, after, blobs);
  }
  for (const { path, after } of innermostFirst) {
    if (after.kind === 'folder') chmodSync(locate(project, path), after.mode);
  }
}

function removeIfEmpty(folder: string | Buffer): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Puts a file or link in place at one stroke. */
export function put(root: string, path: string, state: PathState, blobs: Blobs): void {
  const location = locate(root, path);
  const present = statsAt(location);
  if (sameState(readState(location, hashOf, present), state)) return;
  const draft = locate(root, join(dirname(path), DRAFT_NAME));
  rmSync(draft, { force: true });
  try {
    if (state.kind === 'link') symlinkSync(rawName(state.target), draft);
    else {
      const bytes = state.kind === 'file' && blobs.get(state.hash);
      if (!bytes) throw new Error(`the copy of ${path} is gone`);
      writeFileSync(draft, bytes, { mode: 0o600, flag: 'wx' });
      if (present) keepOwner(draft, present);
      chmodSync(draft, state.mode);
    }
    renameSync(draft, location);
  } finally {
    rmSync(draft, { force: true });
  }
}

function keepOwner(draft: string | Buffer, { uid, gid }: Stats): void {
  try {
    chownSync(draft, uid, gid);
  } catch {
    // Only root may give a file away. The bytes matter more.
  }
}

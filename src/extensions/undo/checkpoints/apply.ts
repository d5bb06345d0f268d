import { chmodSync, chownSync, linkSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, codeOf } from '../../../core/errors.js';
import { writeAtomically } from '../../../storage/replace-file.js';
import { type Blobs, HASH_ONLY } from './blobs.js';
import { type Change, differs, type PathState, sameState } from './change.js';
import { directStats, identityOf, type Location, locate, rawName, readState, statsAt } from './disk.js';

/** Fixed names, so that the next attempt finds what a kill left. */
const DRAFT_NAME = '.lcode-restoring.tmp';
const transitName = (id: string): string => `.lcode-moving-${id}`;

/** Makes moves that are sorted by path. It goes by what is on disk, so it can run again after being cut short. */
export async function applyMoves(project: string, moves: Change[], blobs: Blobs): Promise<void> {
  const at = (path: string) => locate(project, path);
  const statsOf = (path: string) => directStats(project, path);
  const stateOf = (path: string) => readState(at(path), HASH_ONLY, statsOf(path) ?? null);
  const holds = (path: string, state: PathState) => {
    const stats = statsOf(path);
    return state.kind === 'moved' && stats !== undefined && identityOf(stats) === state.id;
  };
  const innermostFirst = moves.toReversed();

  for (const move of moves) {
    const { path, before, after } = move;
    if (after.kind === 'folder' && statsOf(path)?.isDirectory()) chmodSync(at(path), after.mode | 0o700);
    if (before.kind === 'moved' && differs(move) && holds(path, before))
      renameSync(at(path), at(transitName(before.id)));
  }
  for (const move of innermostFirst) {
    const { path, after } = move;
    const stats = statsOf(path);
    if (!stats || holds(path, after)) continue;
    if (stats.isDirectory()) {
      if (after.kind !== 'folder') removeIfEmpty(at(path));
    } else if (after.kind !== 'file' && after.kind !== 'link') {
      assertSaved(move, await stateOf(path));
      rmSync(at(path));
    }
  }
  const links = new Map<number, string>();
  async function restoreFile(move: Change): Promise<void> {
    const { path, after } = move;
    const inode = after.kind === 'file' ? after.inode : undefined;
    const twin = inode && (links.get(inode) ?? move.twin);
    const linkTo = twin && sameState(await stateOf(twin), after) ? at(twin) : undefined;
    const now = await stateOf(path);
    // Restoring another link to this file has changed it too.
    const isOurWrite = now.kind === 'file' && now.inode !== undefined && links.has(now.inode);
    if (!sameState(now, after)) {
      if (!isOurWrite) assertSaved(move, now);
      put(project, path, isOurWrite && after.kind === 'file' ? { ...after, inode: undefined } : after, blobs, linkTo);
    }
    if (inode) links.set(inode, path);
  }
  for (const move of moves) {
    const { path, after } = move;
    if (after.kind === 'folder') mkdirSync(at(path), { recursive: true });
    else if (after.kind === 'file' || after.kind === 'link') await restoreFile(move);
    else if (after.kind === 'moved' && !holds(path, after)) renameSync(at(transitName(after.id)), at(path));
  }
  for (const { path, after } of innermostFirst) {
    if (after.kind === 'folder') chmodSync(at(path), after.mode);
  }
}

/** Only what the plan found has been saved, and a long undo gives the user time to write something else. */
function assertSaved({ path, before }: Change, now: PathState): void {
  if (now.kind !== 'absent' && !sameState(now, before)) throw new Error(`${path} has just changed`);
}

function removeIfEmpty(folder: Location): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Puts a file or link in place at one stroke, unless that would part it from its other hard links. */
export function put(root: string, path: string, state: PathState, blobs: Blobs, linkTo?: Location): void {
  const location = locate(root, path);
  const present = statsAt(location);
  if (state.kind === 'file' && present && present.nlink > 1 && present.ino === state.inode) {
    chmodSync(location, 0o600);
    blobs.copyTo(state.hash, location);
    chmodSync(location, state.mode);
    return;
  }
  const draft = locate(root, join(dirname(path), DRAFT_NAME));
  rmSync(draft, { force: true });
  writeAtomically(location, draft, () => {
    if (state.kind === 'link') symlinkSync(rawName(state.target), draft);
    else if (linkTo) linkSync(linkTo, draft);
    else if (state.kind === 'file') {
      blobs.copyTo(state.hash, draft);
      // Only root may give a file away. The bytes matter more.
      if (present) attempt(() => chownSync(draft, present.uid, present.gid));
      chmodSync(draft, state.mode);
    }
  });
}

import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { oneLine } from '../../../core/text.js';
import type { Blobs } from './blobs.js';
import { type Change, differs, type PathState, touchesFile } from './change.js';
import { MIB } from './disk.js';

const MAX_EDITED_LINES = 2000;

/** Changes as a unified diff in git's manner, less those to ignored files. */
export function patchOf(changes: Change[], blobs: Blobs): string {
  const shown = changes.filter((change) => touchesFile(change) && differs(change) && !change.ignored);
  return shown
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map((change) => patchOfOne(change, blobs))
    .join('');
}

function patchOfOne({ path, before, after }: Change, blobs: Blobs): string {
  const name = oneLine(path.toWellFormed(), 500);
  const side = (prefix: string, { kind }: PathState) =>
    kind === 'absent' || kind === 'folder' ? '/dev/null' : prefix + name;
  const [from, to] = [side('a/', before), side('b/', after)];
  let head = `diff --git a/${name} b/${name}\n`;
  if (before.kind === 'file' && after.kind === 'file') {
    if (before.mode !== after.mode) head += `old mode ${before.mode.toString(8)}\nnew mode ${after.mode.toString(8)}\n`;
    if (before.hash === after.hash) return head;
  }
  const [was, is] = [textOf(before, blobs), textOf(after, blobs)];
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES, headerOptions: FILE_HEADERS_ONLY };
  const patch =
    was !== undefined && is !== undefined && createTwoFilesPatch(from, to, was, is, undefined, undefined, options);
  return head + (patch || `Files ${from} and ${to} differ (not text, or too much to show)\n`);
}

function textOf(state: PathState, blobs: Blobs): string | undefined {
  if (state.kind === 'link') return `a link to ${state.target.toWellFormed()}\n`;
  if (state.kind !== 'file') return state.kind === 'absent' || state.kind === 'folder' ? '' : undefined;
  const bytes = blobs.get(state.hash);
  return bytes && bytes.length <= MIB && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

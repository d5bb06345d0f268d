import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { oneLine } from '../../core/text.js';
import type { Blobs } from './blobs.js';
import { type Change, type PathState, touchesFile } from './change.js';
import { MIB } from './disk.js';

const MAX_EDITED_LINES = 2000;

/** Changes as a unified diff. What has no lines to show, such as a mode or a picture, is said in words. */
export function patchOf(changes: Change[], blobs: Blobs): string {
  const shown = changes.filter((change) => touchesFile(change) && !change.ignored);
  return shown
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map((change) => patchOfOne(change, blobs))
    .join('');
}

function patchOfOne({ path, before, after, doubt }: Change, blobs: Blobs): string {
  const name = oneLine(path.toWellFormed(), 500);
  const isThere = ({ kind }: PathState) => kind !== 'absent' && kind !== 'folder';
  const [from, to] = [isThere(before) ? `a/${name}` : '/dev/null', isThere(after) ? `b/${name}` : '/dev/null'];
  const remarks = doubt ? [`${doubt}, so some of this may be yours`] : [];
  const isFile = before.kind === 'file' && after.kind === 'file';
  if (isFile && before.mode !== after.mode) remarks.push(`mode ${before.mode.toString(8)} → ${after.mode.toString(8)}`);

  let patch: string | undefined = '';
  if (!isFile || before.hash !== after.hash) {
    const [was, is] = [textOf(before, blobs), textOf(after, blobs)];
    const options = { context: 3, maxEditLength: MAX_EDITED_LINES, headerOptions: FILE_HEADERS_ONLY };
    patch =
      was === undefined || is === undefined
        ? undefined
        : createTwoFilesPatch(from, to, was, is, undefined, undefined, options);
    const verb = isThere(before) ? (isThere(after) ? 'changed' : 'deleted') : 'created';
    if (patch === undefined) remarks.push(`${verb} (not text, or too much to show)`);
  }
  return remarks.map((remark) => `${name}: ${remark}\n`).join('') + (patch ?? '');
}

function textOf(state: PathState, blobs: Blobs): string | undefined {
  if (state.kind === 'link') return `a link to ${state.target.toWellFormed()}\n`;
  if (state.kind !== 'file') return state.kind === 'unsaved' ? undefined : '';
  const bytes = blobs.get(state.hash);
  return bytes && bytes.length <= MIB && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

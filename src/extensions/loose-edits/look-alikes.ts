import { isUtf8 } from 'node:buffer';
import { diffWordsWithSpace } from 'diff';
import { asTyped } from '../../core/look-alikes.js';
import { type Edit, indexesOf } from '../../tools/edit/exact.js';
import { type Splice, toBytes } from '../../tools/edit/source.js';

const MAX_CHANGED_WORDS = 1000;

/** Matches whatever the kinds of space, quote and dash. What the edit only repeats keeps the file's own. */
export function lookAlikeMatches(source: string, edit: Edit): Splice[] {
  if (!isUtf8(Buffer.from(source, 'latin1'))) return [];
  const [text = '', old = '', fresh = ''] = [source, edit.old, edit.new].map((bytes) =>
    Buffer.from(bytes, 'latin1').toString(),
  );
  const places = indexesOf(asTyped(text), asTyped(old));
  const changes = places.length > 0 ? diffWordsWithSpace(old, fresh, { maxEditLength: MAX_CHANGED_WORDS }) : undefined;
  if (!changes) return [];
  let [passed, start] = [0, 0];
  return places.map((index) => {
    start += Buffer.byteLength(text.slice(passed, index));
    passed = index;
    let [at, result] = [index, ''];
    for (const { value, added, removed } of changes) {
      if (!removed) result += added ? value : text.slice(at, at + value.length);
      if (!added) at += value.length;
    }
    return { start, end: start + Buffer.byteLength(text.slice(index, at)), text: toBytes(result) };
  });
}

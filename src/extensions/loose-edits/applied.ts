import { sharedEnds } from '../../core/text.js';
import { type Edit, indexesOf } from '../../tools/edit/exact.js';
import { nearestLines } from '../../tools/edit/nearest.js';
import type { Splice } from '../../tools/edit/source.js';
import { bare } from './indent.js';

/**
 * Whether the text shows that an edit has been made. That the new text occurs somewhere is not enough:
 * a missed edit to `return 0` must not pass for done because another function ends that way.
 */
export function isApplied(text: string, edit: Edit, matches: Splice[]): boolean {
  const fresh = bare(edit.new.replace(/^\n|\n$/g, ''));
  const [start, other] = fresh ? indexesOf(text, fresh) : [];
  if (start === undefined || other !== undefined) return false;
  const end = start + fresh.length;
  const old = bare(edit.old.replace(/^\n|\n$/g, ''));
  const [head, tail] = sharedEnds(old, fresh);
  // An edit that only removes text leaves nothing to know it by.
  if (!/\S/.test(fresh.slice(head, fresh.length - tail))) return false;
  if (matches.length === 0) {
    // The new text must be mostly the old, and stand where the old would: nothing else may look more like it.
    const [first, last] = [start, end].map((index) => text.slice(0, index).split('\n').length) as [number, number];
    const near = nearestLines(text, old);
    return head + tail >= 0.6 * old.length && near !== undefined && near.first <= last && near.last >= first;
  }

  // An edit that adds lines still matches afterwards, inside its own result.
  const startsLine = head > 0 || !bare(text.slice(text.lastIndexOf('\n', start) + 1, start));
  const endsLine = tail > 0 || /^[ \t]*(\n|$)/.test(text.slice(end));
  const addsLines = fresh.split('\n').length > old.split('\n').length;
  return addsLines && startsLine && endsLine && matches.every((match) => match.end > start && match.start < end);
}

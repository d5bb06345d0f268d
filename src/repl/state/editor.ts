import { count } from '../../core/text.js';
import type { Key } from './key.js';
import { graphemes, locate, offsetAt, toRows } from './rows.js';

export interface Editor {
  /** As shown: a folded paste is its label. */
  text: string;
  cursor: number;
  /** The text behind each label. */
  folded: ReadonlyMap<string, string>;
  /** What Ctrl+Y puts back. */
  killed: string;
}

export const EMPTY_EDITOR: Editor = { text: '', cursor: 0, folded: new Map(), killed: '' };

const LABEL = /\[Paste #\d+: [\d,]+ \w+\]/g;
const PASTE_LIMITS = { lines: 8, chars: 1000 };
const DRAFT_LIMITS = { lines: 100, chars: 4000 };

/** Where a key leads from the cursor. */
type Motion = (editor: Editor) => number;

const charLeft: Motion = ({ text, cursor }) => graphemes(text).containing(cursor - 1)?.index ?? 0;
const charRight: Motion = ({ text, cursor }) => cursor + (graphemes(text).containing(cursor)?.segment.length ?? 0);
const lineStart: Motion = ({ text, cursor }) => text.slice(0, cursor).lastIndexOf('\n') + 1;
const lineEnd: Motion = ({ text, cursor }) => `${text}\n`.indexOf('\n', cursor);
const WORDS = /[\p{L}\p{M}\p{N}_]+/gu;
const startOfLast =
  (pattern: RegExp): Motion =>
  ({ text, cursor }) =>
    [...text.slice(0, cursor).matchAll(pattern)].at(-1)?.index ?? 0;
const wordLeft = startOfLast(WORDS);
const wordRight: Motion = ({ text, cursor }) => {
  const [word] = text.slice(cursor).matchAll(WORDS);
  return word ? cursor + word.index + word[0].length : text.length;
};

const MOVES: Record<string, Motion> = {
  left: charLeft,
  'ctrl+b': charLeft,
  right: charRight,
  'ctrl+f': charRight,
  'alt+left': wordLeft,
  'ctrl+left': wordLeft,
  'alt+b': wordLeft,
  'alt+right': wordRight,
  'ctrl+right': wordRight,
  'alt+f': wordRight,
  home: lineStart,
  'ctrl+a': lineStart,
  end: lineEnd,
  'ctrl+e': lineEnd,
};

const DELETES: Record<string, Motion> = { backspace: charLeft, delete: charRight, 'ctrl+d': charRight };

const KILLS: Record<string, Motion> = {
  'ctrl+w': startOfLast(/\S+/g),
  'alt+backspace': wordLeft,
  'ctrl+backspace': wordLeft,
  'alt+d': wordRight,
  'ctrl+u': lineStart,
  'ctrl+k': (editor) => Math.max(lineEnd(editor), charRight(editor)),
};

export function edit(editor: Editor, { name, text = '' }: Key): Editor {
  const [move, remove, kill] = [MOVES[name], DELETES[name], KILLS[name]];
  if (move) return { ...editor, cursor: outsideLabels(editor, move(editor)) };
  if (remove) return replaceTo(editor, outsideLabels(editor, remove(editor)), '');
  if (kill) {
    const target = outsideLabels(editor, kill(editor));
    const killed = unfold(editor, editor.text.substring(editor.cursor, target));
    return { ...replaceTo(editor, target, ''), killed: killed || editor.killed };
  }
  if (name === 'newline') return insert(editor, '\n');
  if (name === 'ctrl+y') return insert(editor, editor.killed, DRAFT_LIMITS);
  return text ? insert(editor, text) : editor;
}

/** Moves a row up or down, or gives nothing when there is no such row. */
export function moveByRow(editor: Editor, step: number, width: number): Editor | undefined {
  const rows = toRows(editor.text, width);
  const { x, y } = locate(rows, editor.cursor);
  const row = rows[y + step];
  if (!row) return undefined;
  const cursor = offsetAt(row, x);
  // The end of a wrapped row is the start of the next.
  const onRow = cursor === rows[y + step + 1]?.start ? charLeft({ ...editor, cursor }) : cursor;
  return { ...editor, cursor: outsideLabels(editor, onRow) };
}

/** Replaces what lies between the cursor and `target`. */
export function replaceTo(editor: Editor, target: number, text: string): Editor {
  const [from, to] = [Math.min(editor.cursor, target), Math.max(editor.cursor, target)];
  return { ...editor, text: editor.text.slice(0, from) + text + editor.text.slice(to), cursor: from + text.length };
}

export function withText(editor: Editor, text: string): Editor {
  return insert({ ...EMPTY_EDITOR, killed: editor.killed }, text, DRAFT_LIMITS);
}

/** The draft with each paste in place of its label. */
export function unfold(editor: Editor, text = editor.text): string {
  return text.replace(LABEL, (label) => editor.folded.get(label) ?? label);
}

function insert(editor: Editor, text: string, limits = PASTE_LIMITS): Editor {
  const lines = text.trimEnd().split('\n').length;
  if (lines <= limits.lines && text.length <= limits.chars) return replaceTo(editor, editor.cursor, text);
  const size = lines > 1 ? count(lines, 'line') : count(text.length, 'character');
  const label = `[Paste #${editor.folded.size + 1}: ${size}]`;
  return { ...replaceTo(editor, editor.cursor, label), folded: new Map(editor.folded).set(label, text) };
}

/** A label moves and is deleted as one character. */
function outsideLabels(editor: Editor, target: number): number {
  for (const { 0: label, index } of editor.text.matchAll(LABEL)) {
    const end = index + label.length;
    if (editor.folded.has(label) && index < target && target < end) return target < editor.cursor ? index : end;
  }
  return target;
}

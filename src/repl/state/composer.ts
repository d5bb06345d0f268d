import { type Completion, complete, type Sources, wordToComplete } from './completion.js';
import { type Editor, EMPTY_EDITOR, edit, moveByRow, replaceTo, unfold, withText } from './editor.js';
import type { Key } from './key.js';

/** The input line: an editor, with history and completion around it. */
export interface Composer {
  editor: Editor;
  /** Oldest first. */
  history: readonly string[];
  /** Set while the editor shows a history entry. `draft` is what it held before. */
  recalled?: { index: number; draft: Editor };
  /** Set during Ctrl+R. */
  search?: { query: string; failed: boolean };
  menu?: { word: string; items: Completion[]; selected: number };
}

export interface Composed {
  composer: Composer;
  submitted?: string;
}

interface KeyContext {
  sources: Sources;
  /** The columns that the draft wraps at. */
  width: number;
}

export const STEPS: Record<string, number> = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1 };

export const newComposer = (history: readonly string[]): Composer => ({ editor: EMPTY_EDITOR, history });

export function withDraft({ editor, history }: Composer, text: string): Composer {
  return { editor: withText(editor, text), history };
}

/** Clears the draft, which Ctrl+Y can bring back. */
export function clearDraft({ editor, history }: Composer): Composer {
  return { editor: { ...EMPTY_EDITOR, killed: unfold(editor) }, history };
}

export function withMenu(composer: Composer, sources: Sources): Composer {
  const word = wordToComplete(composer.editor);
  const items = word ? complete(word, sources) : [];
  return { ...composer, menu: word && items.length > 0 ? { word, items, selected: 0 } : undefined };
}

export function compose(composer: Composer, key: Key, context: KeyContext): Composed {
  if (composer.search) return pressInSearch(composer, composer.search.query, key, context);
  const handled = pressInMenu(composer, key);
  if (handled) return handled;
  const { editor } = composer;
  const step = STEPS[key.name];
  if (step) {
    const moved = moveByRow(editor, step, context.width);
    const index = (composer.recalled?.index ?? composer.history.length) + step;
    return { composer: moved ? { ...composer, editor: moved } : recall(composer, index) };
  }
  if (key.name === 'enter') return enter(composer);
  if (key.name === 'ctrl+r')
    return { composer: { ...composer, menu: undefined, search: { query: '', failed: false } } };
  const edited = { ...composer, editor: edit(editor, key) };
  const changed = edited.editor.text !== editor.text || key.name === 'tab';
  return { composer: changed ? withMenu(edited, context.sources) : { ...edited, menu: undefined } };
}

function enter(composer: Composer): Composed {
  const { editor, history } = composer;
  if (editor.text[editor.cursor - 1] === '\\') {
    return { composer: { ...composer, editor: replaceTo(editor, editor.cursor - 1, '\n') } };
  }
  // The first line keeps its indent, which matters in pasted code.
  const text = unfold(editor)
    .replace(/^\s*\n/, '')
    .trimEnd();
  if (!text) return { composer: withDraft(composer, '') };
  const remembered = history.at(-1) === text ? history : [...history, text];
  return { composer: withDraft({ editor, history: remembered }, ''), submitted: text };
}

function pressInMenu(composer: Composer, { name }: Key): Composed | undefined {
  const { menu, editor } = composer;
  if (!menu) return undefined;
  const step = STEPS[name];
  if (step) {
    const selected = (menu.selected + step + menu.items.length) % menu.items.length;
    return { composer: { ...composer, menu: { ...menu, selected } } };
  }
  if (name !== 'tab' && name !== 'enter') return undefined;
  const { text } = menu.items[menu.selected] as Completion;
  const accepted = {
    ...composer,
    menu: undefined,
    editor: replaceTo(editor, editor.cursor - menu.word.length, `${text} `),
  };
  if (name === 'enter' && text === menu.word) return enter(composer);
  return name === 'enter' && text.startsWith('/') ? enter(accepted) : { composer: accepted };
}

function recall(composer: Composer, index: number): Composer {
  const { history } = composer;
  const draft = composer.recalled?.draft ?? composer.editor;
  const entry = history[index];
  if (entry !== undefined) return { ...withDraft(composer, entry), recalled: { index, draft } };
  return index === history.length ? { editor: draft, history } : composer;
}

function pressInSearch(composer: Composer, query: string, key: Key, context: KeyContext): Composed {
  const { history, recalled } = composer;
  if (key.text) return { composer: find(composer, query + key.text, history.length) };
  if (key.name === 'backspace') return { composer: find(composer, [...query].slice(0, -1).join(''), history.length) };
  if (key.name === 'ctrl+r') return { composer: find(composer, query, recalled?.index ?? history.length) };
  if (key.name === 'escape' || key.name === 'ctrl+c') return { composer: recall(composer, history.length) };
  const ended = { ...composer, search: undefined };
  return key.name === 'enter' ? { composer: ended } : compose(ended, key, context);
}

function find(composer: Composer, query: string, before: number): Composer {
  const wanted = query.toLowerCase();
  const index = composer.history.findLastIndex((entry, at) => at < before && entry.toLowerCase().includes(wanted));
  return { ...recall(composer, index), search: { query, failed: index < 0 } };
}

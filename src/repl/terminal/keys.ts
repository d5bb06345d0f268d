import type { Key as InkKey } from 'ink';
import { stripControls } from '../../core/text.js';
import type { Key } from '../state/key.js';

const NAMED = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'pageup',
  pageDown: 'pagedown',
  home: 'home',
  end: 'end',
  tab: 'tab',
  backspace: 'backspace',
  delete: 'delete',
} as const;

const ALIASES: Record<string, string> = {
  'ctrl+j': 'newline',
  'ctrl+m': 'enter',
  'ctrl+i': 'tab',
  'ctrl+h': 'backspace',
};

const named = (name: string): Key => ({ name: ALIASES[name] ?? name });

export const pasteKey = (text: string): Key => ({ name: 'paste', text: stripControls(text) });

/** The keys in one of Ink's input events. Fast typing arrives as one event, control characters and all. */
export function toKeys(input: string, key: InkKey): Key[] {
  if (key.return) return [{ name: key.shift || key.meta || key.ctrl ? 'newline' : 'enter' }];
  if (key.escape) return [{ name: 'escape' }];
  if (key.tab && key.shift) return [{ name: 'shift+tab' }];
  const modifier = key.ctrl ? 'ctrl+' : key.meta ? 'alt+' : key.super ? 'super+' : '';
  const name = Object.entries(NAMED).find(([flag]) => key[flag as keyof typeof NAMED])?.[1];
  if (name || modifier) return [named(modifier + (name ?? input))];
  // Nobody types on after Enter within one read: this is a paste from a terminal that does not mark them.
  if (/\r.|\t[^\r]/s.test(input)) return [pasteKey(input)];
  return (input.match(/\p{Cc}|\P{Cc}+/gu) ?? []).map((text) =>
    /\p{Cc}/u.test(text) ? named(`ctrl+${String.fromCharCode(text.charCodeAt(0) + 96)}`) : { name: 'text', text },
  );
}

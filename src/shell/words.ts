import type { Word as WordNode, WordPart } from 'unbash';
import type { Disk } from '../core/disk.js';
import { matchesWildcard } from '../core/wildcard.js';
import { pathFrom, type Word } from './command.js';

const MAX_MATCHES = 2000;

export interface WordContext {
  folder: string;
  /** What variables probably hold. A word that uses one stays open. */
  variables: ReadonlyMap<string, string>;
  disk: Disk;
}

interface WordPiece {
  text: string;
  pattern?: string;
  open?: boolean;
}

/** The words that bash makes of one, with quotes removed and `~` and globs expanded. */
export function expandWord(node: WordNode, context: WordContext): Word[] {
  const pieces = node.parts?.flatMap((part) => piecesOf(part, context)) ?? [{ text: node.value }];
  const tilde = /^~(\/|$)/.test(node.text);
  const whole = (form: (piece: WordPiece) => string) => {
    const joined = pieces.map(form).join('');
    return tilde ? context.variables.get('HOME') + joined.slice(1) : joined;
  };
  const text = whole((piece) => piece.text);
  const open = pieces.some((piece) => piece.open) || (node.text.startsWith('~') && !tilde);
  if (open || !pieces.some((piece) => piece.pattern)) return [{ text, kind: open ? 'open' : 'literal' }];

  const pattern = whole((piece) => piece.pattern ?? piece.text);
  const matches = expandGlob(pattern, context);
  // A name such as `-o` would be taken for an option, and one that is not UTF-8 cannot be looked up.
  if (!matches || matches.some((match) => /^-|\uFFFD/.test(match))) return [{ text, kind: 'open' }];
  // Where nothing matches, bash passes the word on as it is.
  const unmatched = matches.length === 0 || context.disk.kindOf(pathFrom(context.folder, text)) ? [text] : [];
  return [...new Set([...matches, ...unmatched])].map((match) => ({ text: match, kind: 'matched' }));
}

function piecesOf(part: WordPart, context: WordContext): WordPiece[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return [{ text: part.value }];
    // Bash ends the word at a NUL, and reads other escapes as bytes.
    case 'AnsiCQuoted':
      return [{ text: part.value, open: /\\[^ntr\\']/.test(part.text) }];
    case 'DoubleQuoted':
      return part.parts.flatMap((inner) => piecesOf(inner, context));
    // What `?` and a bracket match depends on the locale. Taking them as `*` only makes the checks stricter.
    case 'Glob':
      return [{ text: part.text, pattern: '*', open: /[$`/]/.test(part.text) }];
    default: {
      const name = /^\$\{?(\w+)\}?$/.exec(part.text)?.[1];
      const guess = name === 'PWD' ? context.folder : name && context.variables.get(name);
      return [{ text: guess ?? part.text, open: true }];
    }
  }
}

/** Nothing when there are too many matches. */
function expandGlob(pattern: string, { folder, disk }: WordContext): string[] | undefined {
  let found = [''];
  for (const [index, segment] of pattern.split('/').entries()) {
    found = found.flatMap((parent) => {
      const prefix = index === 0 ? '' : `${parent}/`;
      if (!segment.includes('*')) return [prefix + segment];
      // Before version 5.2, bash lets `.*` match `..`.
      const entries = ['..', ...disk.list(pathFrom(folder, prefix))];
      const visible = segment.startsWith('.') ? entries : entries.filter((name) => !name.startsWith('.'));
      return visible.filter((name) => matchesWildcard(segment, name)).map((name) => prefix + name);
    });
    if (found.length > MAX_MATCHES) return undefined;
  }
  return found.filter((path) => path.includes('\uFFFD') || disk.kindOf(pathFrom(folder, path)));
}

import { relative, resolve } from 'node:path';

/** What can be told from a command's text about where it writes. */
export interface Forecast {
  /** The paths that it plainly writes to, relative to the project. One that is missed costs a question at undo. */
  targets: string[];
  /** It writes nowhere else. Only the plainest commands qualify, since with no target they get no snapshot. */
  complete: boolean;
}

const READER =
  /^(?:ls|cat|head|tail|wc|grep|echo|printf|pwd|sleep|true|which|stat|du|git\s+(?:status|log|diff|show))(?:\s|$)/;
const WRITER = /^(?:rm|rmdir|mv|touch|mkdir|chmod|tee)\s/;
const COPIER = /^(?:cp|ln)\s/;
/** These write to the files that they name, and perhaps to others. */
const EDITOR = /^(?:git\s+(?:rm|mv|restore|checkout)\s|(?:sed|perl)\b.*\s-\w*i)/;
const HARMLESS_REDIRECT = /(?:\d?>&\d|[\d&]?>\s*\/dev\/null)(?=[\s;|&]|$)/g;
const RUNS_OR_WRITES_MORE = /[$`(\\]|--out/;
const PLAIN_PATH = /^[\p{L}\p{N}_.\-/ ]+$/u;

/** Cuts at separators even inside quotes: that can only make a command look less plain than it is. */
export function forecast(command: string, project: string): Forecast {
  const parts = command.replace(HARMLESS_REDIRECT, ' ').split(/[;&|\n]/);
  const words: string[] = [];
  let complete = !RUNS_OR_WRITES_MORE.test(command);
  for (const part of parts) {
    const [own = '', ...redirects] = part.trim().split(/>+/);
    const args = wordsOf(own).slice(1);
    if (WRITER.test(own) || EDITOR.test(own)) words.push(...args);
    else if (COPIER.test(own)) words.push(...args.slice(-1));
    words.push(...redirects.map((text) => wordsOf(text)[0] ?? ''));
    complete &&= !part.trim() || [READER, WRITER, COPIER].some((program) => program.test(own));
  }
  const targets = [...new Set(words.map((word) => relative(project, resolve(project, word))))];
  const isPlain = words.every((word) => PLAIN_PATH.test(word)) && !targets.includes('');
  return { targets, complete: complete && isPlain };
}

function wordsOf(text: string): string[] {
  return (text.match(/"[^"]*"|'[^']*'|[^\s<]+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

// Finds functions by their first line and their indentation, which holds for formatted code in most languages.
// Whoever writes by it checks the result's syntax.

import { indentOf } from '../../tools/lines.js';

const ARROW = String.raw`(?:async )?(?:function\b|(?:\([^)]*\)|\w+)(?:: [^=]+)? ?=>|\($)`;
const FIRST_LINES = [
  /^(?:async )?def (\w+)\s*[([]/,
  /^(?:export )?(?:default )?(?:async )?function\*? ?(\w+)\s*[(<]/,
  new RegExp(String.raw`^(?:(?:export )?(?:const|let|var) |(?:\w+\.)+)(\w+)(?:: [^=]+)? = ${ARROW}`),
  /^func (?:\([^)]*\) )?(\w+)[([]/,
  /^(?:pub(?:\(\w+\))? )?(?:async )?fn (\w+)[(<]/,
  /^(?:(?:static|async|get|set|public|private|protected) )*(?!(?:if|for|while|switch|catch|function)\b)(#?\w+) ?\([^()'"]*\)(?:: [^{]+)? \{$/,
];

export interface Definition {
  name: string;
  /** Indexes of its first line and of the one after its last. */
  start: number;
  end: number;
}

/** The functions and methods, but not those inside another function. */
export function findDefinitions(lines: readonly string[]): Definition[] {
  const found: Definition[] = [];
  for (let start = 0; start < lines.length; start++) {
    const line = lines[start]?.trim() ?? '';
    const name = line.length < 500 && FIRST_LINES.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    if (!name) continue;
    const end = endOf(lines, start);
    found.push({ name, start, end });
    start = end - 1;
  }
  return found;
}

function endOf(lines: readonly string[], start: number): number {
  const depth = indentOf(lines[start] ?? '').length;
  let end = start + 1;
  let inString = false;
  for (let index = end; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const isInside = inString || indentOf(line).length > depth;
    if ((line.match(/"""|'''/g)?.length ?? 0) % 2) inString = !inString;
    if (!line.trim()) continue;
    const isOwn = indentOf(line).length === depth;
    if (!isInside && isOwn && /^\s*\}(?!.*[{(]$)/.test(line)) return index + 1;
    // A long signature can close, and a body can open, at the depth of the first line.
    if (!isInside && !(isOwn && /^\s*(?:[){}]|where\b)/.test(line))) break;
    end = index + 1;
  }
  return end;
}

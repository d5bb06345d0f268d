// Finds functions by their first line and their indentation, which holds for formatted code in most languages.
// It serves where the parser cannot: other languages, and code in the middle of a model's prose.

import { indentOf } from '../../core/text.js';

const ARROW = String.raw`(?:async )?(?:function\b|(?:\([^)]*\)|\w+)(?:: [^=]+)? ?=>|\($)`;
const FIRST_LINES = [
  /^(?:async )?def (\w+)\s*[([]/,
  /^(?:export )?(?:default )?(?:async )?function\*? ?(\w+)\s*[(<]/,
  new RegExp(String.raw`^(?:(?:export )?(?:const|let|var) |(?:\w+\.)+)(\w+)(?:: [^=]+)? = ${ARROW}`),
  /^func (?:\([^)]*\) )?(\w+)[([]/,
  /^(?:pub(?:\(\w+\))? )?(?:async )?fn (\w+)[(<]/,
  /^(?:(?:static|async|get|set|public|private|protected) )*(?!(?:if|for|while|switch|catch|function)\b)(#?\w+) ?\([^()'"]*\)(?:: [^{]+)? \{$/,
];

const OTHER_DEFINITION =
  /^(?:\s*(?:[a-z]+ )*?(?:class|struct|enum|trait|interface|type) |(?:export )?(?:const|let|var) |(?=[A-Z_]+ = ))([\w$]+)/;

export interface Definition {
  name: string;
  /** Indexes of its first line and of the one after its last. */
  start: number;
  end: number;
  /** A class or the like, and no function. */
  isType?: boolean;
  /** The type that a method belongs to. */
  owner?: string;
}

/** The functions and methods, but not those inside another function. */
export function findDefinitions(lines: readonly string[]): Definition[] {
  const found: Definition[] = [];
  for (let start = 0; start < lines.length; start++) {
    const name = functionNamedIn(lines[start] ?? '');
    if (!name) continue;
    const end = endOf(lines, start);
    found.push({ name, start, end });
    start = end - 1;
  }
  return found;
}

function functionNamedIn(line: string): string | undefined {
  return line.length < 500 ? FIRST_LINES.map((pattern) => pattern.exec(line.trim())?.[1]).find(Boolean) : undefined;
}

/** The name that a line defines, going by that line alone. */
export const nameDefinedIn = (line: string): string | undefined =>
  functionNamedIn(line) ?? OTHER_DEFINITION.exec(line)?.[1];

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

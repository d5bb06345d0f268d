import type { Node } from '@vscode/tree-sitter-wasm';
import { type Definition, findDefinitions } from './by-indentation.js';
import { withTree } from './parser.js';

// The grammars agree on enough of their names for one list to serve all.
const FUNCTIONS = `function_definition function_declaration generator_function_declaration function_item
  method_definition method_declaration constructor_declaration`.split(/\s+/);
const TYPES = `class_definition class_declaration abstract_class_declaration interface_declaration enum_declaration
  record_declaration type_alias_declaration type_spec struct_item enum_item trait_item impl_item`.split(/\s+/);
/** These count where they are given a name, as in `const f = () => {}`. */
const FUNCTION_VALUES = ['arrow_function', 'function_expression'];
const MAX_COMMENT_LINES = 40;

/** A file's types, functions and methods in order, but nothing that lies inside a function. */
export async function definitionsOf(path: string, lines: readonly string[]): Promise<Definition[]> {
  return (await withTree(path, lines.join('\n'), definitionsIn)) ?? findDefinitions(lines);
}

function definitionsIn(root: Node): Definition[] {
  const found: Definition[] = [];
  const types: Definition[] = [];
  let functionEnd = 0;
  for (const node of root.descendantsOfType([...FUNCTIONS, ...TYPES, ...FUNCTION_VALUES])) {
    if (!node || node.startIndex < functionEnd) continue;
    const named = FUNCTION_VALUES.includes(node.type) ? node.parent : node;
    const name = named && nameOf(named);
    if (!name) continue;
    const [start, end] = [named.startPosition.row, node.endPosition.row + 1];
    while ((types.at(-1)?.end ?? Infinity) <= start) types.pop();
    const isType = TYPES.includes(node.type);
    const owner = node.childForFieldName('receiver')?.text.match(/\w+(?=(\[.*\])?\)$)/)?.[0] ?? types.at(-1)?.name;
    const definition = { name, start, end, isType, owner };
    found.push(definition);
    if (isType) types.push(definition);
    else functionEnd = node.endIndex;
  }
  return found;
}

function nameOf(node: Node): string | undefined {
  const fields =
    node.type === 'impl_item'
      ? ['type']
      : ['name', 'key', 'property', ...(node.type === 'assignment_expression' ? ['left'] : [])];
  const text = fields.map((field) => node.childForFieldName(field)?.text).find(Boolean);
  return text?.match(/[\p{L}\p{N}_$#]+(?=(<.*>)?$)/u)?.[0];
}

export const fullName = ({ owner, name }: Definition): string => (owner ? `${owner}.${name}` : name);

/** Where the comments and decorators begin that stand right above a line. */
export function startOfComment(lines: readonly string[], start: number): number {
  const from = Math.max(0, start - MAX_COMMENT_LINES);
  const above = lines.slice(from, start);
  const index = /\*\/\s*$/.test(above.at(-1) ?? '')
    ? above.findLastIndex((line) => /^\s*\/\*/.test(line))
    : above.findLastIndex((line) => !/^\s*(?:\/\/|#|@)/.test(line)) + 1;
  return index < 0 ? start : from + index;
}

import type { ToolSchema } from '../../core/conversation.js';
import type { RawCall } from '../../core/model.js';
import type { Cursor } from '../aliases/cursor.js';

/** The calls that were read; `broken` for what set out to be a call and failed; nothing for other text. */
export type Reading = RawCall[] | 'broken' | undefined;

/** One way of writing a call as text. */
export interface Syntax {
  /** Has tokens of its own, so it means a call even with prose after it or with an unknown tool's name. */
  marked: boolean;
  /** Counts only at the start of a line. */
  startsLine?: boolean;
  read(cursor: Cursor, tools: readonly ToolSchema[]): Reading;
}

export const TOOL_NAME = /[\w.:/-]*/y;

/** One call, or `broken` if a part of it could not be read. */
export function callOf(name: string | undefined, args: unknown): RawCall[] | 'broken' {
  return name && args !== undefined ? [{ name, arguments: args }] : 'broken';
}

import type { Cursor } from '../cursor.js';

/**
 * Reads the raw text of an element. Nothing in it is escaped, so a file's content may hold the closing tag itself:
 * the real one is the first that is followed by one of `followers`.
 */
export function readElementText(cursor: Cursor, closer: string, followers: string[]): string | undefined {
  const start = cursor.at;
  while (cursor.until(closer) !== undefined) {
    const end = cursor.at - closer.length;
    if (cursor.skipSpace().sees(...followers)) return cursor.text.slice(start, end);
  }
  return undefined;
}

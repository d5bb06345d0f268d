import type { Entry } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { parseJson } from '../core/fields.js';
import { oneLine } from '../core/text.js';

/** Raise it when an older lcode would misread a log, and keep reading every earlier one. */
const VERSION = 1;
const NEWLINE = 0x0a;

export interface ParsedLog {
  entries: Entry[];
  /** The bytes up to the end of the last whole line, less its line break. What follows was torn by a crash. */
  soundBytes: number;
  /** The unreadable lines before that point. */
  damagedLines: number;
}

export function headerLine(project: string): string {
  return JSON.stringify({ type: 'session', version: VERSION, project });
}

/** `type` goes first, so that `titleOf` can find a line without parsing the others. */
export function entryLine({ type, ...rest }: Entry): string {
  return JSON.stringify({ type, ...rest });
}

export function parseLog(bytes: Buffer, path: string): ParsedLog {
  const log: ParsedLog = { entries: [], soundBytes: 0, damagedLines: 0 };
  let unreadable = 0;
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = lineEnd(bytes, start);
    const text = bytes.toString('utf8', start, end).trim();
    const line = parseLine(text);
    if (!line) {
      if (text) unreadable++;
      continue;
    }
    if (line.type !== 'session') log.entries.push(line);
    else if (line.version > VERSION) {
      throw new UserError(`${path} is in session format ${line.version}, from a newer lcode. Update lcode to open it.`);
    }
    log.soundBytes = end;
    log.damagedLines = unreadable;
  }
  return log;
}

/** The name that the user last gave a session, or else its first request. Nothing, for a log with neither. */
export function titleOf(bytes: Buffer): string | undefined {
  const header = parseLine(bytes.toString('utf8', 0, lineEnd(bytes, 0)));
  if (header?.type === 'session' && header.version > VERSION) return '(from a newer lcode)';
  for (const start of [bytes.lastIndexOf('\n{"type":"title"'), bytes.indexOf('\n{"type":"request"')]) {
    const line = start < 0 ? undefined : parseLine(bytes.toString('utf8', start, lineEnd(bytes, start + 1)));
    if (line?.type === 'title') return oneLine(line.title);
    if (line?.type === 'request') return oneLine(line.text);
  }
  return undefined;
}

/** `unattended` follows `type` where it is set. */
export const hasAttendedRequest = (bytes: Buffer): boolean => bytes.includes('\n{"type":"request","id"');

function lineEnd(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(NEWLINE, start);
  return end < 0 ? bytes.length : end;
}

function parseLine(text: string): Entry | { type: 'session'; version: number } | undefined {
  const value = parseJson<ReturnType<typeof parseLine>>(text);
  return typeof value?.type === 'string' ? value : undefined;
}

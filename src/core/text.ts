// Strings (OSC, DCS and their kin) end at their terminator; an unterminated one loses only its introducer.
const SEQUENCES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  /\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const CONTROLS = /[^\P{Cc}\n\t]/gu;

/** Leaves only what a terminal prints as text. A lone carriage return becomes a line break, so that it hides nothing. */
export function stripControls(text: string): string {
  return text.replace(SEQUENCES, '').replace(/\r\n?/g, '\n').replace(CONTROLS, '');
}

/** One safe line of at most `length` characters. */
export function oneLine(text: string, length = 100): string {
  const line = stripControls(text).replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}

/** Such as "1 file" and "2,048 files". */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${String(n).replace(/\B(?=(\d{3})+$)/g, ',')} ${n === 1 ? noun : plural}`;
}

/** A window size as people write it: 32768 is "32k". */
export function formatWindow(tokens: number): string {
  return tokens % 1024 === 0 ? `${tokens / 1024}k` : String(tokens);
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 10) return `${(ms / 1000).toFixed(1)}s`;
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function timeAgo(time: Date): string {
  const minutes = Math.floor((Date.now() - time.getTime()) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${count(minutes, 'minute')} ago`;
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? `${count(hours, 'hour')} ago` : `${count(Math.floor(hours / 24), 'day')} ago`;
}

export const isAtLeast = (version: string, oldest: string) =>
  version.localeCompare(oldest, 'en', { numeric: true }) >= 0;

export const GIB = 2 ** 30;

/** A file's size, in the decimal units of download pages. */
export function formatSize(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** An amount of memory, in the binary units that it is sold in. */
export function formatMemory(bytes: number): string {
  return `${(bytes / GIB).toFixed(1)} GiB`;
}

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** Moves lines sideways together, so that the first is indented as `like` is. */
export function reindented(lines: readonly string[], like: string): string[] {
  const own = indentOf(lines[0] ?? '');
  return lines.map((line) => (line.trim() && line.startsWith(own) ? indentOf(like) + line.slice(own.length) : line));
}

/** Text as one word of a shell line. */
export function shellWord(text: string): string {
  return /^[\w./:=@%+,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** How many items two sequences share at their start, and how many more at their end. */
export function sharedEnds(a: ArrayLike<string>, b: ArrayLike<string>): [number, number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

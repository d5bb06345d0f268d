import { basename, isAbsolute, sep } from 'node:path';

export interface Word {
  /** What the program receives. For an open word, a guess that keeps the expansions it cannot resolve. */
  text: string;
  /** `matched`: one result of a glob. `open`: only known when the line runs. */
  kind: 'literal' | 'matched' | 'open';
}

/** One program that a line may run. */
export interface Command {
  words: Word[];
  /** As typed, without variables and redirects. */
  source: string;
  /** Where it stands in the line, redirects included. Absent for a part of another shell's script. */
  span?: [start: number, end: number];
  /** The `NAME=value` words in front. */
  variables: string[];
  /** The files of its redirects. */
  reads: Word[];
  writes: Word[];
  folder: string;
  /** Another command runs it, as `bash -c` and `env` do. */
  wrapped: boolean;
  /** It runs in a loop, or once for each of many files. */
  repeated: boolean;
  /** Its input is another command's output. */
  piped: boolean;
  /** The text of its here-document. */
  input?: string;
}

/** Without its folder, and in lower case, since macOS and Windows find `RM` too. */
export function programOf({ words }: Pick<Command, 'words'>): string {
  return basename(words[0]?.text ?? '')
    .toLowerCase()
    .replace(/\.exe$/, '');
}

export const textsOf = (words: Word[]): string[] => words.map((word) => word.text);

export const argumentsOf = (command: Pick<Command, 'words'>): string[] => textsOf(command.words.slice(1));

/** Not normalised, because `link/..` is not the folder that holds the link. */
export function pathFrom(folder: string, path: string): string {
  return isAbsolute(path) ? path : folder + sep + path;
}

/** A list written as words with spaces between them. */
export const names = (text: string): string[] => text.trim().split(/\s+/);

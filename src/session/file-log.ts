import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Entry, Log } from '../core/entry.js';
import { messageOf } from '../core/errors.js';
import { entryLine, headerLine, type ParsedLog } from './format.js';

export interface LogPlace {
  id: string;
  path: string;
  project: string;
  /** Makes this process the only writer, and gives what ends that. */
  lock(): () => void;
  warn(text: string): void;
}

/** A session's log, written as things happen. The file appears with the first request. */
export class FileLog implements Log {
  readonly id: string;
  readonly entries: Entry[];
  #storedEntries: number;
  /** The stored entries end here, before their last line break. */
  #storedBytes: number;
  #state: 'waiting' | 'sound' | 'failing' | 'closed';

  constructor(
    private readonly place: LogPlace,
    stored?: ParsedLog,
    private unlock?: () => void,
  ) {
    this.id = place.id;
    this.entries = stored?.entries ?? [];
    this.#storedEntries = this.entries.length;
    this.#storedBytes = stored?.soundBytes ?? 0;
    this.#state = stored ? 'sound' : 'waiting';
  }

  append(entry: Entry): void {
    this.entries.push(entry);
    if (this.#state === 'closed' || (this.#state === 'waiting' && entry.type !== 'request')) return;
    this.#flush();
  }

  close(): void {
    if (this.#state === 'failing') this.#flush();
    this.#state = 'closed';
    this.unlock?.();
  }

  #flush(): void {
    try {
      this.#writeBacklog();
      this.#state = 'sound';
    } catch (error) {
      const isNews = this.#state !== 'failing';
      this.#state = 'failing';
      if (isNews) this.place.warn(`This session is not being saved (${messageOf(error)}). lcode will keep trying.`);
    }
  }

  /** Writes all that is not stored yet, over whatever a crash or a full disk left of a line. */
  #writeBacklog(): void {
    const { path, project, lock } = this.place;
    this.unlock ??= lock();
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const file = openSync(path, 'a', 0o600);
    try {
      const { size } = fstatSync(file);
      // Somebody deleted the file under us, and memory has it all.
      if (size < this.#storedBytes) this.#storedBytes = this.#storedEntries = 0;
      const lines = this.entries.slice(this.#storedEntries).map(entryLine);
      const text = `${[this.#storedBytes === 0 ? headerLine(project) : '', ...lines].join('\n')}\n`;
      ftruncateSync(file, this.#storedBytes);
      appendFileSync(file, text);
      this.#storedBytes += Buffer.byteLength(text) - 1;
      this.#storedEntries = this.entries.length;
    } finally {
      closeSync(file);
    }
  }
}

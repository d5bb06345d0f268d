import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { projectKey } from '../config/trust.js';
import type { Entry } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { count, oneLine } from '../core/text.js';
import { takeLock } from '../storage/lock.js';
import { FileLog, type LogPlace } from './file-log.js';
import { hasAttendedRequest, parseLog, titleOf } from './format.js';

export interface SessionSummary {
  id: string;
  title: string;
  updated: Date;
  /** A person took part, and not only scripts. */
  isAttended: boolean;
}

/** One project's sessions, in one folder. */
export class SessionStore {
  private readonly folder: string;

  constructor(
    stateFolder: string,
    private readonly project: string,
    private readonly warn: (text: string) => void,
  ) {
    this.folder = join(stateFolder, 'sessions', projectKey(project));
  }

  create(entries: readonly Entry[] = []): FileLog {
    const day = new Date().toISOString().slice(0, 10).replaceAll('-', '');
    const log = new FileLog(this.#place(`${day}-${randomBytes(4).toString('hex')}`));
    for (const entry of entries) log.append(entry);
    return log;
  }

  /** Takes a session's id, or `latest`. */
  open(which: string, { prefersAttended = false } = {}): FileLog {
    const id = which === 'latest' ? this.#latest(prefersAttended) : which;
    if (id === undefined) throw new UserError('This folder has no session to continue. Start one without -c.');
    const place = this.#place(id);
    if (!this.#ids().includes(id)) {
      throw new UserError(`This folder has no session "${oneLine(id)}". Run lcode --resume to pick one.`);
    }
    let unlock: (() => void) | undefined;
    try {
      unlock = place.lock();
    } catch (error) {
      if (error instanceof UserError) throw error;
      // On a full disk a session must still open. It is written to later only if nobody else has been at it.
      const { size } = statSync(place.path);
      const { lock } = place;
      place.lock = () => {
        if (statSync(place.path).size !== size) throw new Error('another lcode has written to it');
        return lock();
      };
    }
    try {
      const stored = parseLog(readFileSync(place.path), place.path);
      if (stored.damagedLines > 0) this.warn(`Skipped ${count(stored.damagedLines, 'damaged line')} of ${place.path}.`);
      return new FileLog(place, stored, unlock);
    } catch (error) {
      unlock?.();
      throw error;
    }
  }

  /** The sessions, last used first. Each is read only when it is reached. */
  *list(): Generator<SessionSummary> {
    const dated = this.#ids().map((id) => ({ id, stats: statSync(this.#place(id).path) }));
    for (const { id, stats } of dated.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      const { path } = this.#place(id);
      const bytes = readFileSync(path);
      const title = titleOf(bytes);
      if (title !== undefined) yield { id, title, updated: stats.mtime, isAttended: hasAttendedRequest(bytes) };
    }
  }

  pathOf(id: string): string {
    return this.#place(id).path;
  }

  /** Leaves a line for a session's model. It waits beside the log, which another lcode may be writing. */
  leaveNote(id: string, text: string): void {
    if (this.#ids().includes(id)) appendFileSync(this.#notesPath(id), `${oneLine(text, Infinity)}\n`, { mode: 0o600 });
  }

  takeNotes(id: string): string | undefined {
    const waiting = this.#notesPath(id);
    if (!existsSync(waiting)) return undefined;
    // Moved aside first, so that a note left meanwhile is not deleted unread.
    const taken = `${waiting}.taken`;
    renameSync(waiting, taken);
    const notes = readFileSync(taken, 'utf8').trim();
    rmSync(taken);
    return notes;
  }

  #latest(prefersAttended: boolean): string | undefined {
    let newest: string | undefined;
    for (const { id, isAttended } of this.list()) {
      if (isAttended || !prefersAttended) return id;
      newest ??= id;
    }
    return newest;
  }

  #ids(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => name.endsWith('.jsonl')).map((name) => name.slice(0, -'.jsonl'.length));
  }

  #notesPath(id: string): string {
    return join(this.folder, `${id}.notes`);
  }

  #place(id: string): LogPlace {
    const lock = () => takeLock(join(this.folder, 'locks'), id, `Session ${id}`);
    return { id, path: join(this.folder, `${id}.jsonl`), project: this.project, lock, warn: this.warn };
  }
}

import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Entry } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { statOf } from './files.js';
import type { Place } from './jail.js';

interface SeenFile {
  hash: string;
  /** The model has seen the lines from the first up to this one. Infinity stands for all. */
  through: number;
  /** The calls that showed it those lines. An attachment stands as `undefined`. */
  sources: (string | undefined)[];
  /** The edit that gave the file this content. */
  lastEdit?: string;
  /** The state in which one of the model's own commands left the file. */
  leftByCommand?: string;
}

/** Text that the model has in its window. */
interface Shown {
  text: string;
  callId?: string;
  /** Absent for a search or a command, which can show any file. */
  realPath?: string;
  at: number;
  /** The model has been told that it has this already. If it asks again, it needs it. */
  wasRecalled?: boolean;
}

/** What the model knows of each file, so that it never overwrites what it has not seen. */
export class SeenFiles {
  private readonly files = new Map<string, SeenFile>();
  private shown: Shown[] = [];

  /** `last` is Infinity where the lines reach the end of the file. */
  noteRead(place: Place, bytes: Buffer, first: number, last: number, callId?: string): void {
    const file = this.seenAs(place, bytes) ?? { hash: hashOf(bytes), through: 0, sources: [] };
    if (first === 1 && last >= file.through) file.sources = [];
    file.sources.push(callId);
    if (first <= file.through + 1) file.through = Math.max(file.through, last);
    this.files.set(place.realPath, file);
  }

  noteWrite(place: Place, before: Buffer | undefined, after: Buffer, edit?: string, callId?: string): void {
    const earlier = (edit !== undefined && this.files.get(place.realPath)?.sources) || [];
    const knowsAll = edit === undefined || !before?.length || this.knowsWhole(place, before);
    this.files.set(place.realPath, {
      hash: hashOf(after),
      through: knowsAll ? Infinity : 0,
      sources: [...earlier, callId],
      lastEdit: edit,
    });
  }

  noteShown(text: string, callId?: string, place?: Place): void {
    this.shown.push({ text, callId, realPath: place?.realPath, at: Date.now() });
  }

  /** Whether the model has these lines of a file, from a read or from a write of its own. */
  holds(place: Place, text: string): boolean {
    return this.shown.some((one) => one.realPath === place.realPath && one.text.includes(text));
  }

  /** Whether the model need not be sent these lines again. That holds once, since a second try shows that it has lost them. */
  recall(place: Place, text: string): boolean {
    const held = this.shown.findLast((one) => one.realPath === place.realPath && one.text.includes(text));
    if (!held || held.wasRecalled) return false;
    held.wasRecalled = true;
    return true;
  }

  knows(place: Place, bytes: Buffer): boolean {
    return this.seenAs(place, bytes) !== undefined;
  }

  knowsWhole(place: Place, bytes: Buffer): boolean {
    return this.seenAs(place, bytes)?.through === Infinity;
  }

  lastEdit(place: Place, bytes: Buffer): string | undefined {
    return this.seenAs(place, bytes)?.lastEdit;
  }

  /**
   * An edit names the text that it replaces. So it may follow the model's own command, such as a formatter, and a search
   * or a command that has shown that text since the file last changed.
   */
  async assertEditable(place: Place, bytes: Buffer, oldText: string): Promise<void> {
    const left = this.files.get(place.realPath)?.leftByCommand;
    if (left !== undefined && left === (await stateOf(place.realPath))) return;
    const changedAt = Math.floor((await statOf(place.realPath))?.ctimeMs ?? Infinity);
    const lines = oldText.split('\n').map((line) => line.trim());
    const shows = ({ text, realPath, at }: Shown) =>
      !realPath && at >= changedAt && text.includes(basename(place.path)) && lines.every((line) => text.includes(line));
    if (!this.shown.some(shows)) this.assertSeen(place, bytes);
  }

  assertReplaceable(place: Place, bytes: Buffer): void {
    const { through } = this.assertSeen(place, bytes);
    if (through === Infinity) return;
    throw new UserError(
      `You have read only part of ${place.path}, or its text was dropped to make room, and writing it whole would lose the rest. ` +
        `Use edit_file, or read on from offset ${through + 1}.`,
    );
  }

  /** Runs one of the model's commands, and notes which of the known files it changed. */
  async during<T>(command: () => Promise<T>): Promise<T> {
    const known = [...this.files];
    const states = () => Promise.all(known.map(([realPath]) => stateOf(realPath)));
    const before = await states();
    const result = await command();
    const after = await states();
    for (const [i, [, file]] of known.entries()) if (after[i] !== before[i]) file.leftByCommand = after[i];
    return result;
  }

  /** The model no longer has the text of these entries. It can still edit those files, but not write them whole. */
  noteDropped(entries: readonly Entry[]): void {
    const gone = new Set(
      entries.flatMap((entry) =>
        entry.type === 'result' ? [entry.callId] : 'attachments' in entry ? [undefined] : [],
      ),
    );
    for (const file of this.files.values()) if (file.sources.some((source) => gone.has(source))) file.through = 0;
    this.shown = this.shown.filter(({ callId }) => !gone.has(callId));
  }

  forget(): void {
    this.files.clear();
    this.shown = [];
  }

  private seenAs(place: Place, bytes: Buffer): SeenFile | undefined {
    const file = this.files.get(place.realPath);
    return file?.hash === hashOf(bytes) ? file : undefined;
  }

  private assertSeen(place: Place, bytes: Buffer): SeenFile {
    const file = this.seenAs(place, bytes);
    if (file) return file;
    const cause = this.files.has(place.realPath) ? 'has changed since you read it' : 'exists, and you have not read it';
    throw new UserError(`${place.path} ${cause}. Call read_file on it, then make your change.`);
  }
}

function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64');
}

async function stateOf(realPath: string): Promise<string | undefined> {
  const stats = await statOf(realPath);
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

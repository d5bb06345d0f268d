import { createHash } from 'node:crypto';
import { UserError } from '../core/errors.js';
import { statOf } from './files.js';
import type { Place } from './jail.js';

interface Sight {
  hash: string;
  /** The model has seen the lines from the first up to this one. Infinity stands for all. */
  through: number;
  /** The edit that gave the file this content. */
  lastEdit?: string;
  /** The state in which one of the model's own commands left the file. */
  leftByCommand?: string;
}

/** What the model knows of each file, so that it never overwrites what it has not seen. */
export class SeenFiles {
  private readonly sights = new Map<string, Sight>();

  /** `last` is Infinity where the lines reach the end of the file. */
  noteRead(place: Place, bytes: Buffer, first: number, last: number): void {
    const sight = this.sightOf(place, bytes) ?? { hash: hashOf(bytes), through: 0 };
    if (first <= sight.through + 1) sight.through = Math.max(sight.through, last);
    this.sights.set(place.realPath, sight);
  }

  noteWrite(place: Place, before: Buffer | undefined, after: Buffer, edit?: string): void {
    const knowsAll = edit === undefined || !before?.length || this.knowsWhole(place, before);
    this.sights.set(place.realPath, { hash: hashOf(after), through: knowsAll ? Infinity : 0, lastEdit: edit });
  }

  knowsWhole(place: Place, bytes: Buffer): boolean {
    return this.sightOf(place, bytes)?.through === Infinity;
  }

  lastEdit(place: Place, bytes: Buffer): string | undefined {
    return this.sightOf(place, bytes)?.lastEdit;
  }

  /** An edit names the text that it replaces, so it may follow the model's own command, such as a formatter. */
  async assertEditable(place: Place, bytes: Buffer): Promise<void> {
    const left = this.sights.get(place.realPath)?.leftByCommand;
    if (left === undefined || left !== (await stateOf(place.realPath))) this.currentSight(place, bytes);
  }

  assertReplaceable(place: Place, bytes: Buffer): void {
    const { through } = this.currentSight(place, bytes);
    if (through === Infinity) return;
    throw new UserError(
      `You have read only part of ${place.path}, and writing it whole would lose the rest. ` +
        `Use edit_file, or read on from offset ${through + 1}.`,
    );
  }

  /** Runs one of the model's commands, and notes which of the known files it changed. */
  async during<T>(command: () => Promise<T>): Promise<T> {
    const known = [...this.sights];
    const states = () => Promise.all(known.map(([realPath]) => stateOf(realPath)));
    const before = await states();
    const result = await command();
    const after = await states();
    for (const [i, [, sight]] of known.entries()) if (after[i] !== before[i]) sight.leftByCommand = after[i];
    return result;
  }

  forget(): void {
    this.sights.clear();
  }

  private sightOf(place: Place, bytes: Buffer): Sight | undefined {
    const sight = this.sights.get(place.realPath);
    return sight?.hash === hashOf(bytes) ? sight : undefined;
  }

  private currentSight(place: Place, bytes: Buffer): Sight {
    const sight = this.sightOf(place, bytes);
    if (sight) return sight;
    const cause = this.sights.has(place.realPath)
      ? 'has changed since you read it'
      : 'exists, and you have not read it';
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

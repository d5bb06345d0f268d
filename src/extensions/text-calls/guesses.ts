import { posix } from 'node:path';
import { isFields } from '../../core/fields.js';
import type { RawCall } from '../../core/model.js';

const LOOKS = ['read_file', 'grep', 'glob'];
const CHANGES = ['edit_file', 'write_file'];
/** A second look may well ask for more lines around the same thing. */
const MAX_SAME_LOOKS = 2;

/** Tells from a reply's calls that the model goes on as if it had their results. */
export class Guesses {
  isGuessing = false;
  private readonly read = new Set<string>();
  private readonly looks = new Map<string, number>();

  /** It has changed a file that it only just asked to read, or has looked for one thing again and again. */
  add({ name, arguments: args }: RawCall): void {
    if (!isFields(args)) return;
    const path = posix.normalize(String(args.path ?? ''));
    if (name === 'read_file') this.read.add(path);
    if (CHANGES.includes(name)) this.isGuessing ||= this.read.has(path);
    if (!LOOKS.includes(name)) return;
    const look = JSON.stringify([name, path, args.pattern, args.glob, args.symbol, args.offset]);
    const times = (this.looks.get(look) ?? 0) + 1;
    this.looks.set(look, times);
    this.isGuessing ||= times > MAX_SAME_LOOKS;
  }
}

import { isUtf8 } from 'node:buffer';
import type { Attachment } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { readText, statOf } from '../workspace/files.js';
import { type FileContext, resolvePath } from './context.js';
import { linesOf } from './lines.js';

/** A longer file takes minutes to write out, and a small model's copy of it drifts. */
const MAX_BYTES = 2000;

/** A short file that the model has seen whole, just as it is now. So it tells the model nothing new, and asks nobody. */
export async function readSeen(context: FileContext, name: string): Promise<Attachment | undefined> {
  try {
    const place = resolvePath(context, name);
    const size = (await statOf(place.realPath))?.size ?? Infinity;
    const bytes = size <= MAX_BYTES ? await readText(place) : undefined;
    return bytes && isUtf8(bytes) && context.seen.knowsWhole(place, bytes)
      ? { name: place.path, text: linesOf(bytes).join('\n') }
      : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

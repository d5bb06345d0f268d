import { isUtf8 } from 'node:buffer';
import type { Attachment } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { Extension } from '../../core/extension.js';
import type { ReadContext } from '../../core/tool.js';
import type { ExtensionContext } from '../../session/context.js';
import type { FileContext } from '../../tools/context.js';
import { linesOf } from '../../tools/lines.js';
import { isBinary, readText, statOf } from '../../workspace/files.js';

/** A relative path with an extension and no hidden part. */
const FILE_NAME = /^(?:\.\/)?(?:\w[\w.-]*\/)*\w[\w.-]*\.\w+$/;
const MAX_NAMES = 20;
/** For all of them together. A file that was named only in passing must cost little. */
const MAX_BYTES = 4000;

/** Reads the short files that a task names. That saves a step, and a small model would otherwise guess at their text. */
export function namedFiles({ workspace }: ExtensionContext): Extension {
  return { attachTo: (task, reader) => readNamedFiles(workspace, task, reader) };
}

async function readNamedFiles(context: FileContext, task: string, reader: ReadContext): Promise<Attachment[]> {
  const words = task.split(/[\s"'`(),:;!?]+/).filter((word) => word.length < 200);
  const names = new Set(words.map((word) => word.replace(/\.+$/, '')).filter((word) => FILE_NAME.test(word)));
  const attachments: Attachment[] = [];
  let room = Math.min(MAX_BYTES, reader.maxChars / 2);
  for (const name of [...names].slice(0, MAX_NAMES)) {
    try {
      const place = context.jail.resolve(name);
      const size = (await statOf(place.realPath))?.size ?? Infinity;
      const bytes = size <= room ? await readText(place) : undefined;
      if (!bytes || isBinary(bytes) || !isUtf8(bytes) || context.seen.knowsWhole(place, bytes)) continue;
      await reader.permit({ kind: 'read', realPath: place.realPath });
      context.seen.noteRead(place, bytes, 1, Infinity);
      // With no line numbers, which a model copies into its answer.
      const text = linesOf(bytes).join('\n');
      context.seen.noteShown(text, undefined, place);
      attachments.push({ name: place.path, text });
      room -= size;
    } catch (error) {
      // If the model wants a file that is denied or unreadable, its own call will learn why not.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return attachments;
}

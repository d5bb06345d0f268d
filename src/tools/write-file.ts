import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import type { Tool } from '../core/tool.js';
import { noChange, prepareChange, readForChange } from './change.js';
import type { FileContext } from './context.js';
import { Source } from './edit/source.js';

/** What the model is not shown, and so cannot write back. */
const HIDDEN = /[^\P{Cc}\t\r\n]/u;

export function writeFileTool(context: FileContext): Tool {
  return defineTool({
    name: 'write_file',
    description: 'Create a file, or replace all of one.',
    arguments: z.object({ path: z.string().min(1, 'must not be empty'), content: z.string() }),
    async prepare({ path, content }) {
      if (/\/\s*$/.test(path))
        throw new UserError(`${path} names a folder. Write a file in it, which also makes the folder.`);
      const place = context.jail.resolve(path);
      const before = await readForChange(place);
      const source = before?.length ? new Source(before) : undefined;
      const after = source?.rewritten(content) ?? Buffer.from(content);
      if (before?.equals(after)) return noChange(place, `No change: ${place.path} has this content already.`);
      if (before?.length) context.seen.assertReplaceable(place, before);
      if (before && HIDDEN.test(before.toString())) {
        throw new UserError(`${place.path} holds control characters that writing it whole would lose. Use edit_file.`);
      }
      return prepareChange(context, { place, before, after });
    },
  });
}

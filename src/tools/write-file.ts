import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import type { Tool } from '../core/tool.js';
import { noChange, prepareChange, readForChange } from './change.js';
import type { FileContext } from './context.js';
import { Source } from './edit/source.js';
import { withoutNumbers } from './lines.js';

/** How a text starts that was copied from `read_file`. */
const COPIED_NUMBERS = /^1\|.*\r?\n2\|/;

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
      if (!before?.length) {
        const after = Buffer.from(content);
        if (!before?.equals(after)) return prepareChange(context, { place, before, after });
        return noChange(place, `No change: ${place.path} is empty already.`);
      }

      const source = new Source(before);
      const copied =
        context.aids.has('loose-edits') && COPIED_NUMBERS.test(content) && !COPIED_NUMBERS.test(source.text);
      const after = source.rewritten(copied ? withoutNumbers(content) : content);
      if (after.equals(before)) return noChange(place, `No change: ${place.path} has this content already.`);
      context.seen.assertReplaceable(place, before);
      return prepareChange(context, { place, before, after, mended: copied ? ['loose-edits'] : [] });
    },
  });
}

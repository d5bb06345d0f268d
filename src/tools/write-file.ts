import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import type { Tool } from '../core/tool.js';
import type { Place } from '../workspace/jail.js';
import { noChange, prepareChange, readForChange } from './change.js';
import { type FileContext, resolvePath } from './context.js';
import { Source } from './edit/source.js';
import { withoutNumbers } from './lines.js';

const COPIED_NUMBERS = /^1\|.*\r?\n2\|/;
const FENCED = /^\s*```[\w+#]*\r?\n((?:(?!```).*\r?\n)+)```\s*$/;
const CODE_FILE = /\.(py|[cm]?[jt]sx?|json|toml|ya?ml|sh|rs|go|java|kt|c|h|cc|cpp|cs|rb|php|swift|css|html|sql)$/i;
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
      const place = resolvePath(context, path);
      const before = await readForChange(place);
      const source = before?.length ? new Source(before) : undefined;
      const text = context.aids.has('loose-edits') ? unwrapped(content, place, source) : content;
      const after = source?.rewritten(text) ?? Buffer.from(text);
      if (before?.equals(after)) return noChange(place, `No change: ${place.path} has this content already.`);
      if (before?.length) context.seen.assertReplaceable(place, before);
      if (before && HIDDEN.test(before.toString())) {
        throw new UserError(`${place.path} holds control characters that writing it whole would lose. Use edit_file.`);
      }
      return prepareChange(context, { place, before, after, mended: text === content ? [] : ['loose-edits'] });
    },
  });
}

/** Takes off what cannot be meant as content: a Markdown fence around code, or the numbers that `read_file` added. */
function unwrapped(content: string, { path }: Place, source?: Source): string {
  const text = (CODE_FILE.test(path) && FENCED.exec(content)?.[1]) || content;
  return source && COPIED_NUMBERS.test(text) && !COPIED_NUMBERS.test(source.text) ? withoutNumbers(text) : text;
}

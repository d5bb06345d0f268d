import type { Extension } from '../../core/extension.js';
import type { Tool } from '../../core/tool.js';
import type { ExtensionContext } from '../../session/context.js';
import type { FileContext } from '../../tools/context.js';
import type { Splice } from '../../tools/edit/source.js';
import { editFileTool, type Matcher } from '../../tools/edit-file.js';
import { withoutNumbers } from '../../tools/lines.js';
import { readText } from '../../workspace/files.js';
import { findSyntaxFault } from '../../workspace/syntax.js';
import { isApplied } from './applied.js';
import { findMatches } from './match.js';

const repairs = ['loose-edits'];
const COPIED_NUMBERS = /^1\|.*\r?\n2\|/;
const FENCED = /^\s*```[\w+#]*\r?\n((?:(?!```).*\r?\n)+)```\s*$/;
const CODE_FILE = /\.(py|[cm]?[jt]sx?|json|toml|ya?ml|sh|rs|go|java|kt|c|h|cc|cpp|cs|rb|php|swift|css|html|sql)$/i;

/** Takes an edit whose old text was copied inexactly, and a file's content that came wrapped. */
export function looseEdits({ workspace }: ExtensionContext): Extension {
  return {
    wrapTool(tool) {
      if (tool.name === 'edit_file')
        return { ...tool, prepare: editFileTool(workspace, looseMatcher(workspace)).prepare };
      return tool.name === 'write_file' ? { ...tool, prepare: unwrapping(tool, workspace) } : tool;
    },
  };
}

function looseMatcher({ jail, seen }: FileContext): Matcher {
  return async ({ place, bytes, source }, edit, id) => {
    let { splices, ignored, alternatives = [] } = findMatches(source.text, edit);
    if (splices.length === 0 && /[\x80-\xff]/.test(source.text + edit.old)) {
      splices = (await import('./look-alikes.js')).lookAlikeMatches(source.text, edit);
      if (splices.length > 0) ignored = 'special spaces, quotes or dashes';
    }
    // Where the indentation of the new text has several readings, the literal one yields only to one that alone parses.
    const parses = async (some: Splice[]) => !(await findSyntaxFault(jail.project, place.path, source.spliced(some)));
    for (const splice of alternatives.length > 0 && !(await parses(splices)) ? alternatives : []) {
      if (ignored !== 'indentation' && (await parses([splice]))) [splices, ignored] = [[splice], 'indentation'];
    }
    const applied = seen.lastEdit(place, bytes) === id || isApplied(source.text, edit, splices);
    return { splices, ignored, applied, repairs: applied || ignored ? repairs : undefined };
  };
}

/** Takes off what cannot be meant as content: a Markdown fence around code, or the numbers that `read_file` added. */
function unwrapping(tool: Tool, { jail }: FileContext): Tool['prepare'] {
  return async (args) => {
    const { path, content } = args;
    if (typeof path !== 'string' || typeof content !== 'string') return tool.prepare(args);
    let text = (CODE_FILE.test(path.trim()) && FENCED.exec(content)?.[1]) || content;
    const before = COPIED_NUMBERS.test(text) ? await readText(jail.resolve(path)) : undefined;
    if (before?.length && !COPIED_NUMBERS.test(new TextDecoder().decode(before))) text = withoutNumbers(text);
    const call = await tool.prepare({ ...args, content: text });
    return text === content ? call : { ...call, run: async (context) => ({ ...(await call.run(context)), repairs }) };
  };
}

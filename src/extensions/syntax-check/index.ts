import type { WriteEffect } from '../../core/effect.js';
import type { Extension } from '../../core/extension.js';
import type { PreparedCall } from '../../core/tool.js';
import type { ExtensionContext } from '../../session/context.js';
import { excerpt, linesOf } from '../../tools/lines.js';
import { findSyntaxFault } from '../../workspace/syntax.js';

/** Tells the model of a syntax error that its write has brought into a file. The write stands. */
export function syntaxCheck({ config: { project } }: ExtensionContext): Extension {
  /** The real paths of the files in which a write has left one. */
  const broken = new Set<string>();

  /** Says nothing of a file that did not parse before the model touched it: it may be a template, or a newer dialect. */
  async function warningAbout({
    path,
    realPath,
    content: { before, after },
  }: WriteEffect): Promise<string | undefined> {
    const fault = await findSyntaxFault(project, path, after);
    const wasOurs = broken.delete(realPath);
    if (!fault || (!wasOurs && before && (await findSyntaxFault(project, path, before)))) return undefined;
    broken.add(realPath);
    const { line, message } = fault;
    const where = line ? `\n${excerpt(linesOf(after), line - 2, line + 1)}` : '';
    return `It ${wasOurs ? 'still' : 'now'} has a syntax error${line ? ` on line ${line}` : ''}: ${message}${where}\nFix that next.`;
  }

  const checked = ({ effect, run }: PreparedCall): PreparedCall => ({
    effect,
    async run(context) {
      const output = await run(context);
      const warning = effect.kind === 'write' && (await warningAbout(effect));
      if (!warning) return output;
      const { text, summary, repairs = [] } = output;
      return {
        text: `${text}\n${warning}`,
        summary: `${summary}, syntax error`,
        repairs: [...repairs, 'syntax-check'],
      };
    },
  });
  return { wrapTool: (tool) => ({ ...tool, prepare: (args) => tool.prepare(args).then(checked) }) };
}

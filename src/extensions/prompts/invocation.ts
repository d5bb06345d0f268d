import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isTrusted } from '../../config/trust.js';
import type { Attachment } from '../../core/entry.js';
import { Refused, UserError } from '../../core/errors.js';
import type { Run, RunHooks } from '../../core/extension.js';
import type { SlashContext } from '../../core/slash-command.js';
import { oneLine, shellWord } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import type { PromptFile } from './find.js';
import { withHeading } from './skills.js';
import { expand } from './template.js';

const SHOW_TIMEOUT_MS = 30_000;

/** A command that has become a request, and what it adds to that request. */
export interface Invocation {
  text: string;
  attachments: Attachment[];
  hooks(run: Run): RunHooks;
}

/** Gives nothing if the user turns down what the command shows. */
export async function invoke(
  file: PromptFile,
  slash: SlashContext,
  context: ExtensionContext,
): Promise<Invocation | undefined> {
  const { argument, session, ui, signal } = slash;
  const { config, permissions, workspace } = context;
  const { text, rest, commands, files } = expand(file.body, argument);
  const [show, then] = [file.fields.get('show'), file.fields.get('then')];
  if (file.root && (commands.length > 0 || show || then) && !config.trusted && !isTrusted(config.paths, config.project))
    throw new UserError(
      `/${file.name} runs commands, and this project is not trusted. Read ${file.path}, and start lcode with --trust.`,
    );
  const purpose = { text: `for /${file.name}` };

  async function output(command: string): Promise<string> {
    const ruling = await permissions.check({ kind: 'shell', command }, signal, undefined, purpose);
    if (!ruling.allowed) throw new Refused(ruling.reason);
    const { output, exitCode } = await workspace.shell.run(command, { signal, timeoutMs: SHOW_TIMEOUT_MS });
    if (exitCode === 0 && output.trim()) return output;
    throw new UserError(
      `/${file.name} has nothing to work on: \`${command}\` gives ${oneLine(output, 200) || 'nothing'}. ${file.description}`,
    );
  }

  const seen = show && (await output(show));
  if (seen && context.interactive) {
    ui.printDiff(seen);
    if (!(await ui.confirm(`Go on with /${file.name}?`))) return undefined;
  }

  const hooks = (run: Run): RunHooks => ({
    async onStart() {
      // What the file names is under the user's rules, unlike what the user names.
      const calls = [
        ...commands.map((command) => ['bash', { command }] as const),
        ...files
          .filter((path) => existsSync(join(config.project, path)))
          .map((path) => ['read_file', { path, offset: 1 }] as const),
      ];
      const attachments: Attachment[] = [];
      for (const [tool, args] of calls) {
        const result = await run.call(tool, args, purpose);
        attachments.push({ name: result.subject, text: result.text });
      }
      if (attachments.length > 0) run.tell({ text: 'That is what the task refers to.', attachments });
    },
    beforeCall: (_, effect) =>
      then && effect.kind !== 'read' ? 'Not run. Only give the answer that was asked for.' : undefined,
    async onAnswer(answer) {
      if (!then) return undefined;
      if (show && (await output(show)) !== seen)
        return { stuck: `\`${show}\` has changed since you saw it. Run /${file.name} again.` };
      const bare = answer.replace(/^```.*\n([\s\S]*?)\n```$/, '$1');
      const result = await run.call('bash', { command: then.replaceAll('$ANSWER', () => shellWord(bare)) }, purpose);
      return result.exitCode === 0 ? undefined : { stuck: oneLine(result.text, 500) };
    },
  });
  const attachments = await session.attach(argument, signal);
  if (!file.isSkill) return { text: `${text}\n\n${rest}`.trimEnd(), attachments, hooks };
  // A skill is knowledge for the task, and the aids must not take its words for the user's.
  const skill = { name: `skill:${file.name}`, text: withHeading(file, text) };
  return { text: `Follow the skill ${file.name}. ${argument}`.trimEnd(), attachments: [skill, ...attachments], hooks };
}

import { warning } from '../../core/events.js';
import type { Extension } from '../../core/extension.js';
import type { SlashCommand } from '../../core/slash-command.js';
import type { ExtensionContext } from '../../session/context.js';
import { findPromptFiles, type PromptFile } from './find.js';
import type { Invocation } from './invocation.js';
import { forModel, listSkills, prepareRead, SKILL_PATH } from './skills.js';

const SKILLS_SHARE = 0.05;
const CHARS_PER_TOKEN = 3;

/** Commands and skills: Markdown files of lcode's, the user's and the project's, other agents' too. */
export function promptFiles(context: ExtensionContext): Extension {
  let commands: SlashCommand[] = [];
  let skills: PromptFile[] = [];
  let pending: Invocation | undefined;

  const commandFor = (file: PromptFile): SlashCommand => ({
    name: file.name,
    summary: file.description,
    argumentHint: file.fields.get('argument-hint'),
    async run(slash) {
      pending = await (await import('./invocation.js')).invoke(file, slash, context);
      if (pending) slash.ui.submit({ text: pending.text, attachments: pending.attachments });
    },
  });

  return {
    ready: findPromptFiles(context.config, (text) => context.emit(warning(text))).then((files) => {
      commands = files.filter(({ fields }) => fields.get('user-invocable')?.toLowerCase() !== 'false').map(commandFor);
      skills = forModel(files);
    }),
    commands: () => commands,
    async prompt() {
      const maxChars = context.model().window * SKILLS_SHARE * CHARS_PER_TOKEN;
      return skills.length > 0 ? [{ label: 'skills', text: listSkills(skills, maxChars) }] : [];
    },
    wrapTool(tool) {
      if (tool.name !== 'read_file' || skills.length === 0) return tool;
      const isSkill = (path: unknown): path is string => typeof path === 'string' && SKILL_PATH.test(path);
      return {
        ...tool,
        prepare: async (args) => (isSkill(args.path) ? prepareRead(skills, args.path) : tool.prepare(args)),
      };
    },
    onRequest(run) {
      const invocation = pending?.text === run.request.text ? pending : undefined;
      pending = undefined;
      return invocation?.hooks(run) ?? {};
    },
  };
}

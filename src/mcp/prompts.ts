import type { Prompt } from '@modelcontextprotocol/client';
import { UserError } from '../core/errors.js';
import type { SlashCommand } from '../core/slash-command.js';
import { oneLine } from '../core/text.js';
import type { PresentImages } from '../extensions/images/present.js';
import type { McpServer } from './server.js';
import { present } from './tools.js';

/** A server's prompts, as `/server:prompt`. */
export function promptCommands(server: McpServer, presentImages: PresentImages): SlashCommand[] {
  return (server.offer?.prompts ?? []).map((prompt) => {
    const name = oneLine(`${server.name}:${prompt.name}`).replaceAll(' ', '-');
    const hints = prompt.arguments?.map((one) => (one.required ? `<${one.name}>` : `[${one.name}]`));
    const argumentHint = oneLine(hints?.join(' ') ?? '') || undefined;
    return {
      name,
      argumentHint,
      summary: oneLine(prompt.description ?? `A prompt of ${server.name}`),
      async run({ argument, ui, signal }) {
        const args = argumentsFor(prompt, argument);
        if (!args) throw new UserError(`Use it as /${name} ${argumentHint ?? 'alone'}. Quotes keep words together.`);
        const content = await server.getPrompt(prompt.name, args, signal);
        const { text, images } = await present(content, presentImages, signal);
        ui.submit({ text, attachments: images && [{ name, text: '', images }] });
      },
    };
  });
}

/** Words fill the arguments in order, and the last argument takes all that remain. Gives nothing if they do not fit. */
function argumentsFor({ arguments: wanted = [] }: Prompt, typed: string): Record<string, string> | undefined {
  const words = [...typed.matchAll(/"([^"]*)"|\S+/g)];
  if (wanted.length === 0 && words.length > 0) return undefined;
  if (wanted.some(({ required }, i) => required && !words[i])) return undefined;
  const values = words.slice(0, wanted.length).map((word, i) => {
    const takesRest = i === wanted.length - 1 && words.length > wanted.length;
    return [wanted[i]?.name, takesRest ? typed.slice(word.index).trim() : (word[1] ?? word[0])];
  });
  return Object.fromEntries(values);
}

import type { ContextUse } from '../../core/session.js';
import type { SlashCommand } from '../../core/slash-command.js';
import { count, formatWindow } from '../../core/text.js';

const BAR_CELLS = 36;
const SHADES = '█▓▒░▚▞';
const FREE = '·';

export const context: SlashCommand = {
  name: 'context',
  argumentHint: '[size]',
  summary: 'Show what fills the window, or set its size',
  async run({ argument, session, ui, signal }) {
    if (argument) await session.reconfigure({ context: argument }, signal);
    ui.print(picture(await session.contextUse(signal)));
    // Another size means loading the model again.
    if (argument) session.warmUp();
  },
};

function picture({ window, compactAt, parts }: ContextUse): string {
  const used = parts.reduce((sum, { tokens }) => sum + tokens, 0);
  const shaded = parts.map((part, index) => ({ ...part, shade: SHADES[index % SHADES.length] as string }));
  const cells = shaded.map(({ shade, tokens }) => shade.repeat(Math.ceil((tokens / window) * BAR_CELLS)));
  const rows = [...shaded, { shade: FREE, label: 'free', tokens: Math.max(0, window - used) }];
  const column = Math.max(...rows.map(({ label }) => label.length));
  const percent = (tokens: number): string => `${Math.round((tokens / window) * 100)}%`;
  return [
    `${count(used, 'token')} of ${formatWindow(window)}; room is made at ${percent(compactAt)}`,
    cells.join('').padEnd(BAR_CELLS, FREE).slice(0, BAR_CELLS),
    '',
    ...rows.map(
      ({ shade, label, tokens }) =>
        `${shade} ${label.padEnd(column)} ${tokens.toLocaleString('en').padStart(8)} ${percent(tokens).padStart(4)}`,
    ),
  ].join('\n');
}

import type { SlashCommand } from '../../core/slash-command.js';
import { oneLine } from '../../core/text.js';

const KEYS = [
  ['@path', 'Attach a file'],
  ['!command', 'Run a command, and share its output with the model'],
  ['Ctrl+J', 'New line (also Alt+Enter, Shift+Enter, or \\ then Enter)'],
  ['Esc', 'Interrupt'],
  ['Ctrl+S', 'Skip the running command, or the rest of the reasoning'],
  ['Shift+Tab', 'Switch between ask, auto-edit, yolo and plan'],
  ['Ctrl+O', 'Show the last result in full'],
  ['↑ ↓ Ctrl+R', 'Go through or search what you typed before'],
  ['Ctrl+G', 'Edit the draft in $EDITOR'],
  ['Ctrl+C', 'Interrupt, or clear the draft; twice to quit'],
  ['Ctrl+D', 'Quit'],
] as const;

const MAX_COLUMN = 20;

export function help(commands: () => SlashCommand[]): SlashCommand {
  return {
    name: 'help',
    summary: 'List commands and keys',
    anytime: true,
    run({ ui }) {
      const rows = commands().map(
        ({ name, argumentHint = '', summary }) => [`/${name} ${argumentHint}`.trim(), oneLine(summary)] as const,
      );
      const column = Math.min(MAX_COLUMN, Math.max(...rows.map(([usage]) => usage.length)));
      const tables = [rows, KEYS].map((table) =>
        table.map(([key, meaning]) => `  ${key.padEnd(column)}  ${meaning}`).join('\n'),
      );
      ui.print(`Commands\n${tables[0]}\n\nKeys\n${tables[1]}`);
    },
  };
}

import chalk from 'chalk';
import { shortName } from '../catalog/catalog.js';
import type { Budget, Fit } from '../catalog/fit.js';
import { formatMemory, formatSize, formatWindow, GIB, oneLine } from '../core/text.js';
import { type ModelRow, PLACES } from '../engines/ollama/sizing/rows.js';

const NAME_WIDTH = 28;
const BAR_WIDTH = 16;
const PARTS = [
  ['weights', chalk.blue('█')],
  ['cache', chalk.cyan('▓')],
  ['overhead', chalk.dim('▒')],
] as const;

/** 80 columns. */
function line(
  mark: string,
  name: string,
  [size = '', largest = '', window = '', place = '']: string[],
  rest = '',
): string {
  // A long name is what the user must type, so it gets a line of its own and is never cut.
  const first = name.length > NAME_WIDTH ? `${name}\n${' '.repeat(NAME_WIDTH + 2)}` : name.padEnd(NAME_WIDTH);
  return `${mark} ${first}${size.padStart(8)}${largest.padStart(6)}${window.padStart(6)}  ${place.padEnd(6)}${rest}`.trimEnd();
}

function bar(fit: Fit, { gpu, ram }: Budget): string {
  const cellAt = (index: number): string => {
    let bytes = ((index + 0.5) / BAR_WIDTH) * (gpu + ram);
    for (const [part, cell] of PARTS) {
      if (bytes < fit[part]) return cell;
      bytes -= fit[part];
    }
    return chalk.dim('·');
  };
  return Array.from({ length: BAR_WIDTH }, (_, index) => cellAt(index)).join('');
}

function rowLine(row: ModelRow, recommended: boolean, budget?: Budget): string {
  const { fit, largest } = row;
  const mark = recommended ? chalk.green('★') : row.installed ? '✓' : ' ';
  const [name, size] = [oneLine(shortName(row.name), 200), formatSize(row.bytes)];
  if (!fit || !budget) return line(mark, name, [size, '?', '?']);
  if (!fit.placement) return line(mark, name, [size, '-', '-', '-'], chalk.dim(`needs ${formatMemory(fit.total)}`));
  const cells = [size, formatWindow(largest ?? 0), formatWindow(fit.window), PLACES[fit.placement]];
  return line(mark, name, cells, `${bar(fit, budget)}${(fit.total / GIB).toFixed(1).padStart(6)}`);
}

export function modelTable(rows: ModelRow[], recommended: ModelRow | undefined, budget?: Budget): string {
  return [
    chalk.bold(line(' ', 'Model', ['Size', 'Fits', 'Uses', 'Where'], `${'Memory'.padEnd(BAR_WIDTH)}   GiB`)),
    ...rows.map((row) => rowLine(row, row === recommended, budget)),
    '',
    `★ recommended  ✓ installed  ${PARTS.map(([part, cell]) => `${cell} ${part}`).join('  ')}  · left of the budget`,
    'Fits: the largest context that fits. Uses: the one that a session takes.',
  ].join('\n');
}

import { oneLine } from '../../core/text.js';
import { columns } from '../../terminal/layout.js';
import type { Estimate } from '../statistics.js';
import { type ReportBlock, reportBlocks } from './blocks.js';
import type { Report } from './summary.js';

export type Format = 'text' | 'markdown' | 'json';

const BAR_WIDTH = 40;
const MAX_LINE = 400;

const plain = (text: string): string => oneLine(text, MAX_LINE);
const escaped = (text: string): string => plain(text).replace(/[\\`*_[\]<>|~&]/g, '\\$&');

export function renderReport(report: Report, format: Format): string {
  if (format === 'json') return JSON.stringify(report, null, 2);
  return reportBlocks(report)
    .map((block) => (format === 'markdown' ? asMarkdown(block) : asText(block)).join('\n'))
    .join('\n\n');
}

function asText(block: ReportBlock): string[] {
  if (block.kind === 'list') return block.items.map(plain);
  if (block.kind === 'table') return columns(block.rows.map((row) => row.map(plain)));
  const rows = block.bars.map(({ label, rate }) => [
    plain(label),
    `|${bar(rate)}|`,
    `${Math.round(rate.value * 100)}%`,
  ]);
  return columns([...rows, ['', `${'0%'.padEnd(BAR_WIDTH - 2)}100%`, '']]);
}

function asMarkdown(block: ReportBlock): string[] {
  if (block.kind === 'list') return block.items.map((item) => `- ${escaped(item)}`);
  // No name can end the fence, since each is followed by its bar.
  if (block.kind === 'chart') return ['```', ...asText(block), '```'];
  const [head = [], ...body] = block.rows.map((row) => row.map(escaped));
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`);
}

/** Solid up to the interval, dense from there to the solve rate, and light to the interval's end. */
function bar({ value, low, high }: Estimate): string {
  return Array.from({ length: BAR_WIDTH }, (_, cell) => {
    const share = (cell + 0.5) / BAR_WIDTH;
    return share < low ? '█' : share < value ? '▓' : share < high ? '░' : ' ';
  }).join('');
}

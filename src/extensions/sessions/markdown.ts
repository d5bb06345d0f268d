import { type Entry, entriesInForce, type UserInput } from '../../core/entry.js';
import { oneLine, stripControls } from '../../core/text.js';

/** A conversation as a Markdown document. What tools read and wrote stands in code blocks, where it stays text. */
export function toMarkdown(entries: readonly Entry[]): string {
  const inForce = entriesInForce(entries);
  const title =
    entries.findLast((entry) => entry.type === 'title')?.title ??
    inForce.find((entry) => entry.type === 'request')?.text;
  const blocks = [`# ${escapeInline(title ?? 'lcode session')}`, ...inForce.flatMap(blocksOf)];
  return `${stripControls(blocks.filter(Boolean).join('\n\n'))}\n`;
}

function blocksOf(entry: Entry): string[] {
  switch (entry.type) {
    case 'request':
      return ['## You', ...input(entry), '## lcode'];
    case 'note':
      return [entry.from === 'user' ? '**You added:**' : '**Note to the model:**', ...input(entry)];
    case 'reply':
      return [closeFence(entry.text.trim())];
    case 'result':
      return [
        `**${escapeInline(entry.name)}** ${escapeInline(`${entry.subject} (${entry.summary})`)}`,
        entry.diff && entry.outcome === 'ok' ? fenced(entry.diff, 'diff') : fenced(entry.text),
      ];
    case 'compaction':
      return ['*The conversation was compacted here.*'];
    case 'stop':
      return entry.status === 'done' ? [] : [`*Stopped: ${escapeInline(entry.reason ?? entry.status)}*`];
    default:
      return [];
  }
}

function input({ text, attachments = [] }: UserInput): string[] {
  const attached = attachments.flatMap((item) => [`Attached: ${escapeInline(item.name)}`, fenced(item.text)]);
  return [stripControls(text).replace(/^/gm, '> '), ...attached];
}

function fenced(raw: string, language = ''): string {
  const text = stripControls(raw).trimEnd();
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return text && `${fence}${language}\n${text}\n${fence}`;
}

/** A reply that was cut off inside a code block would swallow the rest of the document. */
function closeFence(text: string): string {
  let open = '';
  for (const [, fence = '', rest = ''] of text.matchAll(/^ {0,3}(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = rest.includes('`') ? '' : fence;
    else if (fence.startsWith(open) && !rest.trim()) open = '';
  }
  return open ? `${text}\n${open}` : text;
}

function escapeInline(text: string): string {
  return oneLine(text, 300).replace(/[\\`*_[\]<>&~]/g, '\\$&');
}

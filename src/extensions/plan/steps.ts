import type { PlanEntry } from '../../core/entry.js';
import { oneLine } from '../../core/text.js';

const MAX_STEPS = 30;
const NUMBERED = /^(?:#+ *|\*\*)?(?:Step )?(\d+)[.):] +(.+)/gim;
const BULLETED = /^([-*]) +(?:\[.\] +)?(.+)/gm;
const FINISHED = /\bsteps? (\d+)(?: ?(?:-|–|to|and) ?(\d+))?\W{0,4}(?:(?:is|are) )?(?:done|complete|finished)/gi;

/** A plan's longest numbered list, or else its bullets. */
export function stepsIn(plan: string): PlanEntry['steps'] {
  const prose = plan.replace(/^```[\s\S]*?^```/gm, '');
  const items = [NUMBERED, BULLETED].map((form) => [...prose.matchAll(form)]).find((found) => found.length > 0) ?? [];
  const lists: string[][] = [];
  for (const [index, [, mark, text = '']] of items.entries()) {
    // Markdown lets every item be numbered 1.
    if (index === 0 || Number(mark) < Number(items[index - 1]?.[1])) lists.push([]);
    lists.at(-1)?.push(oneLine(text.replaceAll('**', ''), 200));
  }
  const [longest = []] = lists.sort((a, b) => b.length - a.length);
  return longest.slice(0, MAX_STEPS).map((text) => ({ text, done: false }));
}

/** With those ticked that a reply says are done. */
export function ticked(steps: PlanEntry['steps'], reply: string): PlanEntry['steps'] {
  const ranges = Array.from(reply.matchAll(FINISHED), ([, from, to = from]) => [Number(from), Number(to)] as const);
  return steps.map(({ text, done }, index) => ({
    text,
    done: done || ranges.some(([from, to]) => from <= index + 1 && index < to),
  }));
}

export const listOf = (steps: PlanEntry['steps']): string =>
  steps.map(({ text, done }, index) => `${index + 1}. ${text}${done ? ' (done)' : ''}`).join('\n');

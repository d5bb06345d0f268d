import { UserError } from '../core/errors.js';
import { count, oneLine } from '../core/text.js';
import type { Definition } from '../workspace/code/by-indentation.js';
import { definitionsOf, fullName } from '../workspace/code/definitions.js';
import type { Place } from '../workspace/jail.js';
import { leading } from '../workspace/saved-output.js';

const FEWEST_FOR_AN_OUTLINE = 3;
const MAX_OUTLINE_CHARS = 4000;

/** A line for each type with its methods, and for each run of functions. Nothing for a file with too few. */
export async function outlineOf({ path }: Place, lines: string[], maxChars: number): Promise<string | undefined> {
  const definitions = await definitionsOf(path, lines);
  if (definitions.length < FEWEST_FOR_AN_OUTLINE) return undefined;
  const room = Math.min(maxChars, MAX_OUTLINE_CHARS);
  const rows = [rowsOf(definitions), rowsOf(definitions.filter(({ owner }) => !owner))];
  const fitting = rows.find((some) => some.join('\n').length <= room) ?? [...leading(rows[1] ?? [], room), '…'];
  const head = `${path} has ${count(lines.length, 'line')}. Its symbols, with their first lines:`;
  return [head, ...fitting, '[Read one with symbol, or lines with offset and limit.]'].join('\n');
}

function rowsOf(definitions: Definition[]): string[] {
  const rows: { owner?: string; head: string; members: string[] }[] = [];
  for (const { name, start, isType, owner } of definitions) {
    const last = rows.at(-1);
    if (isType) rows.push({ owner: name, head: `${name} ${start + 1}`, members: [] });
    else if (last && last.owner === owner && last.members.length < 40) last.members.push(`${name} ${start + 1}`);
    else rows.push({ owner, head: owner ?? '', members: [`${name} ${start + 1}`] });
  }
  return rows.map(({ head, members }) => [head, members.join(', ')].filter(Boolean).join(': '));
}

/** The definitions that go by `name` or `Type.name`. Throws if there is none. */
export async function findSymbols({ path }: Place, lines: string[], symbol: string): Promise<Definition[]> {
  const wanted = symbol
    .trim()
    .replace(/\(\)$/, '')
    .replace(/::|(?<=\w)#/, '.');
  const all = await definitionsOf(path, lines);
  const exact = all.filter((one) => fullName(one) === wanted);
  const found = exact.length > 0 ? exact : all.filter(({ name }) => name === wanted);
  if (found.length > 0) return found;
  const part = wanted.split('.').at(-1)?.toLowerCase() ?? '';
  const alike = all.filter(({ name }) => name.toLowerCase().includes(part));
  const names = oneLine((alike.length > 0 ? alike : all).map(fullName).join(', '), 400);
  throw new UserError(`${path} defines no ${oneLine(wanted)}. ${names ? `It has: ${names}` : 'Leave out symbol.'}`);
}

export function ambiguous({ path }: Place, found: Definition[], remedy: string): UserError {
  const places = found.map((one) => `${fullName(one)} (line ${one.start + 1})`).join(', ');
  return new UserError(`${path} has more than one of that name: ${oneLine(places, 400)}. ${remedy}`);
}

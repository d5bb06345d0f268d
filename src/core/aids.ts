/** The aids for small models. Each can be switched off, so that a benchmark can tell what it is worth. */
export const AIDS = [
  'text-calls',
  'aliases',
  'strict-retry',
  'named-files',
  'loose-edits',
  'placeholder-guard',
  'syntax-check',
  'path-hints',
  'nudges',
  'runaway-guard',
  'loop-guard',
  'auto-test',
  'rewrite',
  'warm-up',
] as const;

export type Aid = (typeof AIDS)[number];

/** The aids that are switched on. */
export type Aids = ReadonlySet<Aid>;

export function aidsWithout(off: readonly Aid[] = []): Aids {
  return new Set(AIDS.filter((aid) => !off.includes(aid)));
}

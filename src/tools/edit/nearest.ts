const tokensOf = (text: string): string[] => text.toLowerCase().match(/\w+|[^\w\s]/g) ?? [];

/** The lines of a text, counted from 1, that are most like `wanted`. For showing only, never for writing. */
export function nearestLines(text: string, wanted: string): { first: number; last: number } | undefined {
  const tokens = new Set(tokensOf(wanted));
  const size = wanted.trim().split('\n').length;
  const scores = text.split('\n').map((line) => {
    let score = 0;
    for (const token of new Set(tokensOf(line))) score += tokens.has(token) ? token.length : -0.25;
    return score;
  });
  let [best, last, sum] = [0, 0, 0];
  for (const [i, score] of scores.entries()) {
    sum += score - (scores[i - size] ?? 0);
    if (sum > best) [best, last] = [sum, i + 1];
  }
  return best > 0 ? { first: Math.max(1, last - size + 1), last } : undefined;
}

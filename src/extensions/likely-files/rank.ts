import { isAuxiliary } from '../../core/paths.js';
import type { IndexFile } from './index-file.js';
import { countTerms } from './terms.js';

export interface Suggestion {
  path: string;
  symbols: { name: string; line: number }[];
}

const MAX_TASK_CHARS = 8000;
const MAX_TERMS = 40;
const MAX_SYMBOLS = 3;
/** Twice what is shown, since the user's rules may keep some out. */
const CANDIDATES = 10;
const WEIGHTS = { definitions: 1, path: 1.5, firstLine: 2, code: 2, auxiliary: 0.3, size: 0.1, outright: 100 };
/** One rare word, or two that are less so. */
const LEAST_SCORE = 2;
/** What a task says about the work, and not about the code. */
const COMMON = countTerms(`a about add after all also an and any are as at be because before bug but by can change chore
  code commit could do does don explain fail feat file fix for from get has have hello help hi how if improve in into is issue
  it its just like make me more my need no not now of ok on only or our out please project refactor remove run say should so
  some support test than thank that the their them then there these they this to update us use want was we were what when
  where which while why will with without work would yes you your`);
const CODE = /`[^`\n]+`|\b\w+(?:[_.]\w+)+|\b\w*[a-z][A-Z]\w*|\w+(?=\()/g;

/** The files that a task is most likely about, by BM25 over their words, definitions and paths. `holders` have its quotations. */
export function rank(index: IndexFile, task: string, holders: readonly string[]): Suggestion[] {
  const rarity = new Map<string, number>();
  const scores = new Map<number, number>();
  for (const [term, weight] of weighTerms(task)) {
    const found = index.find(term);
    const rare = weight * Math.log(1 + (index.size - found.size + 0.5) / (found.size + 0.5));
    rarity.set(term, rare);
    for (const [file, { text = 0, definitions = 0, path = 0 }] of found) {
      const saturation = 1.2 * (0.7 + (0.3 * index.bytesOf(file)) / index.averageBytes);
      const match =
        (2.2 * text) / (text + saturation) +
        (WEIGHTS.definitions * definitions) / (definitions + 0.5) +
        WEIGHTS.path * Math.min(path, 1);
      scores.set(file, (scores.get(file) ?? 0) + rare * match);
    }
  }
  const named = task.slice(0, MAX_TASK_CHARS).match(/(?<![\w./-])[\w./-]+\.[a-z]{1,6}\b/g) ?? [];
  const rated = Array.from({ length: index.size }, (_, file) => {
    const path = index.pathOf(file);
    const isNamed = named.some((name) => `/${name}`.endsWith(`/${path}`) || path.endsWith(`/${name}`));
    const likelihood = (index.bytesOf(file) / index.averageBytes) ** WEIGHTS.size;
    const score = (scores.get(file) ?? 0) * likelihood + (isNamed || holders.includes(path) ? WEIGHTS.outright : 0);
    return { file, path, score: score >= LEAST_SCORE && isAuxiliary(path) ? score * WEIGHTS.auxiliary : score };
  }).sort((a, b) => b.score - a.score);
  if ((rated[0]?.score ?? 0) < LEAST_SCORE) return [];
  return rated
    .slice(0, CANDIDATES)
    .filter(({ score }) => score > 0)
    .map(({ file, path }) => ({ path, symbols: bestSymbols(index.definitionsOf(file), rarity) }));
}

export function weighTerms(task: string): [term: string, weight: number][] {
  const text = task.slice(0, MAX_TASK_CHARS);
  const [inFirstLine, inCode] = [countTerms(text.split('\n')[0] ?? ''), countTerms(text.match(CODE)?.join(' ') ?? '')];
  const weightOf = (term: string) =>
    (inFirstLine.has(term) ? WEIGHTS.firstLine : 1) * (inCode.has(term) ? WEIGHTS.code : 1);
  return [...countTerms(text.replace(/https?:\S+/g, '')).keys()]
    .filter((term) => !COMMON.has(term))
    .map((term): [string, number] => [term, weightOf(term) / WEIGHTS.firstLine])
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_TERMS);
}

function bestSymbols(symbols: Suggestion['symbols'], rarity: Map<string, number>): Suggestion['symbols'] {
  const scored = symbols.map((symbol) => {
    const terms = [...countTerms(symbol.name).keys()];
    const sum = terms.reduce((total, term) => total + (rarity.get(term) ?? 0), 0);
    return { symbol, score: sum / Math.sqrt(terms.length || 1) };
  });
  const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return best.slice(0, MAX_SYMBOLS).map(({ symbol }) => symbol);
}

import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { ReadContext, Tool, ToolOutput } from '../core/tool.js';
import { statOf } from '../workspace/files.js';
import type { Place } from '../workspace/jail.js';
import { shallowFirst } from '../workspace/list-files.js';
import { ripgrep } from '../workspace/ripgrep.js';
import { type FileContext, locate, MissingPath } from './context.js';
import { FOOTER_CHARS, globMatcher, mayRead, SEARCH_LIMIT, SEARCH_TIMEOUT_MS } from './listing.js';

const MAX_MATCHES = 100;
const FORMAT = [
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--crlf',
  '--max-columns=250',
  '--max-columns-preview',
];

/** Where to search. */
interface SearchScope {
  folder: string;
  /** A file in the folder, or `.` for all. */
  target: string;
  includes(path: string): boolean;
  /** The name to show for a file with a match, or nothing if it may not be read. */
  nameOf(path: string): Promise<string | undefined>;
}

export function grepTool(context: FileContext): Tool {
  return defineTool({
    name: 'grep',
    description: 'Search the text of files for a regex.',
    arguments: z.object({
      pattern: z.string().min(1, 'must not be empty'),
      path: z.string().optional(),
      glob: z.string().optional().describe('such as *.py'),
    }),
    async prepare({ pattern, path = '.', glob }) {
      if (pattern.includes('\0')) throw new UserError('The pattern cannot hold a NUL character.');
      const { place, effect } = locate(context, path);
      return {
        effect,
        async run(reader) {
          const scope = await scopeOf(context, place, glob, reader);
          let fault: string | undefined;
          for (const reading of readingsOf(pattern)) {
            const { hits, complete, complaint } = await search(reading, scope, reader.signal);
            const found = await showHits(hits, complete, scope, reader);
            if (found) return found;
            if (complaint.includes('regex parse error')) fault ??= /^error: (.*)/m.exec(complaint)?.[1];
          }
          if (fault)
            throw new UserError(`The pattern is not a valid regex (${fault}), and does not occur as plain text.`);
          return { text: 'No matches.', summary: 'no matches' };
        },
      };
    },
  });
}

/** Models also send plain code such as `total(a[0]`, and grep's own `a\|b`. Each is tried if the last found nothing. */
function readingsOf(pattern: string): string[][] {
  const lines = pattern.includes('\n') ? ['--multiline'] : [];
  const readings = [['--engine=auto', `--regexp=${pattern}`]];
  if (/[\\^$.*+?()[\]{}]/.test(pattern)) readings.push(['--fixed-strings', `--regexp=${pattern}`]);
  if (pattern.includes('\\|')) readings.push([`--regexp=${pattern.replaceAll('\\|', '|')}`]);
  return readings.map((reading) => [...lines, ...reading]);
}

async function scopeOf(
  context: FileContext,
  place: Place,
  glob: string | undefined,
  reader: ReadContext,
): Promise<SearchScope> {
  const { path, realPath } = place;
  const stats = await statOf(realPath);
  if (!stats) throw new MissingPath(place.path);
  if (stats.isFile()) {
    return {
      folder: dirname(realPath),
      target: `./${basename(realPath)}`,
      includes: () => true,
      nameOf: async () => path,
    };
  }
  if (!stats.isDirectory()) throw new UserError(`${path} is not a regular file.`);
  const matches = await globMatcher(glob || '*');
  const shown = (file: string) => context.jail.placeOf(join(realPath, file)).path;
  return {
    folder: realPath,
    target: '.',
    includes: (file) => matches(file) || (!glob?.startsWith('!') && matches(shown(file))),
    nameOf: async (file) => ((await mayRead(reader, join(realPath, file))) ? shown(file) : undefined),
  };
}

async function search(reading: string[], scope: SearchScope, signal: AbortSignal) {
  const hits = new Map<string, string[]>();
  let total = 0;
  const { complete, complaint } = await ripgrep(
    [...FORMAT, `--max-count=${MAX_MATCHES + 1}`, ...reading, scope.target],
    {
      folder: scope.folder,
      timeoutMs: SEARCH_TIMEOUT_MS,
      signal,
      separator: '\n',
      take(record) {
        const [, file, hit] = /^\.\/([^\0]+)\0(\d+:.*?)\r?$/s.exec(record) ?? [];
        if (!file || !hit || !scope.includes(file)) return true;
        hits.set(file, [...(hits.get(file) ?? []), hit]);
        return ++total < SEARCH_LIMIT;
      },
    },
  );
  return { hits, complete, complaint };
}

/** Only what may be read counts, so that not even the number of matches tells of a denied file. */
async function showHits(
  hits: Map<string, string[]>,
  complete: boolean,
  scope: SearchScope,
  reader: ReadContext,
): Promise<ToolOutput | undefined> {
  const shown: string[] = [];
  const cutShort = (why: string) => ({
    text: [...shown, `[${why} Narrow the pattern, the path or the glob.]`].join('\n'),
    summary: `at least ${count(shown.length, 'match', 'matches')}`,
  });
  let room = reader.maxChars - FOOTER_CHARS;
  for (const [file, lines] of [...hits].sort(([a], [b]) => shallowFirst(a, b))) {
    const name = await scope.nameOf(file);
    for (const line of name ? lines.map((hit) => `${name}:${hit}`) : []) {
      room -= line.length + 1;
      if (room < 0 || shown.length === MAX_MATCHES) return cutShort('There are more matches.');
      shown.push(line);
    }
  }
  if (!complete) return cutShort('The search stopped early.');
  return shown.length ? { text: shown.join('\n'), summary: count(shown.length, 'match', 'matches') } : undefined;
}

import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import type { ReadContext, Tool } from '../core/tool.js';
import { nameDefinedIn } from '../workspace/code/by-indentation.js';
import { statOf } from '../workspace/files.js';
import { trackedButIgnored } from '../workspace/git.js';
import type { Place } from '../workspace/jail.js';
import { ripgrep } from '../workspace/ripgrep.js';
import { type FileContext, locate, MissingPath } from './context.js';
import { type FileHits, MAX_MATCHES, type NamedHits, showHits } from './hits.js';
import { globMatcher, mayRead, SEARCH_TIMEOUT_MS, SKIPPED } from './listing.js';

const MAX_COUNTED = 200_000;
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
  isFolder: boolean;
  /** Files in the folder, and `.` for all that are not ignored. */
  targets: string[];
  defines(line: string): boolean;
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
      ignore_case: z.boolean().optional(),
      context: z.int().optional(),
    }),
    async prepare({ pattern, path = '.', glob, ignore_case, context: around }) {
      if (pattern.includes('\0')) throw new UserError('The pattern cannot hold a NUL character.');
      const { place, effect } = locate(context, path);
      return {
        effect,
        async run(reader) {
          const scope = { ...(await scopeOf(context, place, glob, reader)), defines: definesAny(pattern) };
          const readings = readingsOf(pattern).map((reading) =>
            ignore_case ? ['--ignore-case', ...reading] : reading,
          );
          // Whoever names a folder means what is in it, ignored or not.
          const namesFolder = scope.isFolder && place.path !== '.';
          let fault: string | undefined;
          for (const reading of [...readings, ...(namesFolder ? readings.map((one) => ['--no-ignore', ...one]) : [])]) {
            const { hits, complete, complaint } = await search(reading, scope, reader.signal);
            const files = await readable(hits, scope);
            if (files.length > 0 || !complete) {
              const output = await showHits(files, { complete, around, maxChars: reader.maxChars });
              context.seen.noteShown(output.text, reader.callId);
              return output;
            }
            if (complaint.includes('regex parse error')) fault ??= /^error: (.*)/m.exec(complaint)?.[1];
          }
          if (fault)
            throw new UserError(`The pattern is not a valid regex (${fault}), and does not occur as plain text.`);
          return { text: place.path === '.' ? `No matches. ${SKIPPED}` : 'No matches.', summary: 'no matches' };
        },
      };
    },
  });
}

/** Tests whether a line defines a name that the pattern spells out. */
function definesAny(pattern: string): (line: string) => boolean {
  const words = pattern.replace(/\\\w/g, ' ').toLowerCase().split(/\W+/);
  return (line) => words.includes(nameDefinedIn(line)?.toLowerCase() ?? ' ');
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
): Promise<Omit<SearchScope, 'defines'>> {
  const { path, realPath } = place;
  const stats = await statOf(realPath);
  if (!stats) throw new MissingPath(place.path);
  if (stats.isFile()) {
    return {
      folder: dirname(realPath),
      isFolder: false,
      targets: [`./${basename(realPath)}`],
      includes: () => true,
      nameOf: async () => path,
    };
  }
  if (!stats.isDirectory()) throw new UserError(`${path} is not a regular file.`);
  const matches = await globMatcher(glob || '*');
  const shown = (file: string) => context.jail.placeOf(join(realPath, file)).path;
  return {
    folder: realPath,
    isFolder: true,
    targets: ['.', ...trackedButIgnored(context.jail.project, realPath).map((file) => `./${file}`)],
    includes: (file) => matches(file) || (!glob?.startsWith('!') && matches(shown(file))),
    nameOf: async (file) => ((await mayRead(reader, join(realPath, file))) ? shown(file) : undefined),
  };
}

async function search(reading: string[], scope: SearchScope, signal: AbortSignal) {
  const hits = new Map<string, FileHits & { last: number }>();
  let total = 0;
  const { complete, complaint } = await ripgrep([...FORMAT, ...reading, ...scope.targets], {
    folder: scope.folder,
    timeoutMs: SEARCH_TIMEOUT_MS,
    signal,
    separator: '\n',
    take(record) {
      const [, file, line, text = ''] = /^\.\/([^\0]+)\0(\d+):(.*?)\r?$/s.exec(record) ?? [];
      if (!file || !scope.includes(file)) return true;
      const own = hits.get(file) ?? { total: 0, last: 0, lines: [] };
      hits.set(file, own);
      // A file that is named beside its folder can be searched twice.
      if (Number(line) <= own.last) return true;
      own.last = Number(line);
      const defines = scope.defines(text);
      if (own.total++ < MAX_MATCHES || defines) own.lines.push({ line: Number(line), text, defines });
      return ++total < MAX_COUNTED;
    },
  });
  return { hits, complete, complaint };
}

/** Only what may be read counts, so that not even the number of matches tells of a denied file. */
async function readable(hits: Map<string, FileHits>, scope: SearchScope): Promise<NamedHits[]> {
  const files: NamedHits[] = [];
  for (const [file, found] of hits) {
    const name = await scope.nameOf(file);
    if (name) files.push({ ...found, name, realPath: join(scope.folder, file) });
  }
  return files;
}

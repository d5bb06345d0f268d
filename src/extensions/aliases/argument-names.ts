import type { Fields } from '../../core/fields.js';
import { squash } from './tool-names.js';

/** Other agents' names for our arguments, spelt as `squash` leaves them. */
const ALIASES = new Map(
  Object.entries({
    path: 'filepath file filename targetfile absolutepath relativepath dir directory dirpath folder targetdirectory',
    content: 'contents text filetext filecontent filecontents data body code',
    old_string: 'old oldstr oldtext oldcontent search find original',
    new_string: 'new newstr newtext newcontent replace replacement',
    replace_all: 'all global',
    offset: 'start startline linestart fromline line',
    limit: 'lines numlines maxlines linecount count',
    pattern: 'query regex regexp search searchterm globpattern glob',
    glob: 'include includepattern filepattern fileglob',
    ignore_case: 'i caseinsensitive insensitive nocase',
    context: 'c contextlines',
    symbol: 'symbolname function functionname',
    command: 'cmd commandline script shellcommand code',
    timeout: 'timeoutseconds timeoutsec timeouts',
    url: 'uri link',
    query: 'q search searchterm',
  }).map(([key, aliases]) => [key, aliases.split(' ')]),
);

/** Moves values to the `known` keys that they were meant for. Two different values for one key both stay put. */
export function renameArguments(args: Fields, known: string[], useAliases: boolean): Fields {
  const result = new Map(Object.entries(args));
  const isKnown = new Set(known);
  const strays = Object.keys(args).filter((key) => !isKnown.has(key) && args[key] !== null);
  const strayKeys = strays.map((key) => ({ key, spelling: squash(key) }));
  for (const key of known) {
    if ((result.get(key) ?? null) !== null) continue;
    const spellings = [squash(key), ...((useAliases && ALIASES.get(key)) || [])];
    const sources = strayKeys.filter((stray) => result.has(stray.key) && spellings.includes(stray.spelling));
    const values = sources.map((stray) => args[stray.key]);
    if (new Set(values).size !== 1) continue;
    for (const stray of sources) result.delete(stray.key);
    result.set(key, values[0]);
  }
  return Object.fromEntries(result);
}

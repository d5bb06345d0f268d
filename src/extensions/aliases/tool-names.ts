import type { ToolSchema } from '../../core/conversation.js';

/** What other agents call our tools, which is what models were trained on. Spelt as `squash` leaves them. */
const ALIASES: Record<string, string> = {
  read_file: 'read view cat open openfile viewfile readtextfile getfilecontents fileread repobrowseropenfile',
  write_file: 'write create createfile writetofile savefile newfile createnewfile filewrite',
  edit_file: 'edit replace strreplace searchreplace searchandreplace replaceinfile replacestringinfile fileedit',
  grep: 'search rg ripgrep grepsearch searchtext searchcode searchfiles searchfilecontent repobrowsersearch',
  glob: 'find findfile findfiles filesearch globsearch ls list listdir listfiles listdirectory',
  bash:
    'sh shell run exec execute terminal shellexec containerexec shellcommand execcommand runcommand runshell ' +
    'runbash runshellcommand runterminalcmd runterminalcommand runinterminal executebash executecommand',
  web_fetch: 'fetch fetchurl readurl openurl',
  web_search: 'searchweb googlewebsearch browsersearch',
  view_image: 'readimage',
};
const TOOL_BY_ALIAS = new Map(
  Object.entries(ALIASES).flatMap(([tool, aliases]) => aliases.split(' ').map((alias) => [alias, tool])),
);

/** A name without its letter case and separators. */
export function squash(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** A name without the control tokens and the namespace that a chat template put around it. */
export function bareName(name: string): string {
  const [beforeTokens = ''] = name.trim().split(/[<[(\s]/, 1);
  return beforeTokens.replace(/^(functions?|tools?|default_api|call)[.:/]/, '').replace(/:\d+$/, '');
}

/** The tools that a name may mean. */
export function toolsNamed<T extends ToolSchema>(name: string, tools: readonly T[]): T[] {
  const exact = tools.filter((tool) => tool.name === name || tool.name === bareName(name));
  if (exact.length) return exact;
  const spellings = [squash(name), squash(bareName(name))];
  const respelt = tools.filter((tool) =>
    spellings.some((it) => [it, it.replace(/^mcp/, '')].includes(squash(tool.name))),
  );
  if (respelt.length) return respelt;
  return tools.filter((tool) => {
    const [, unqualified] = /__(.+)/.exec(tool.name) ?? [];
    return spellings.some((it) => (unqualified ? squash(unqualified) === it : TOOL_BY_ALIAS.get(it) === tool.name));
  });
}

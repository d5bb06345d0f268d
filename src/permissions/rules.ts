import { isAbsolute, join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from '../core/paths.js';
import { matchesWildcard } from '../core/wildcard.js';
import type { Policy } from './policy.js';

type RuleKind = 'read' | 'write' | 'bash' | 'web' | 'mcp';
type RuleMatcher = (subject: string) => boolean;

/** The `allow` or the `deny` setting: rules such as `bash(npm run *)` and `read(.env)`. */
export interface Rules {
  texts: readonly string[];
  has(kind: RuleKind): boolean;
  /** The first rule that covers one of these absolute paths, commands, hosts or tools. */
  find(kind: RuleKind, ...subjects: string[]): string | undefined;
}

export function compileRules(texts: readonly string[], layout: Pick<Policy, 'places' | 'disk'>): Rules {
  const rules = texts.map((text) => {
    const [, kind, pattern = ''] = /^(\w+)(?:\((.+)\))?$/s.exec(text) ?? [];
    const compile = kind === 'read' || kind === 'write' ? pathMatcher : kind === 'bash' ? commandMatcher : nameMatcher;
    return { text, kind, matches: pattern.trim() ? compile(pattern.trim(), layout) : () => true };
  });
  return {
    texts,
    has: (kind) => rules.some((rule) => rule.kind === kind),
    find: (kind, ...subjects) => rules.find((rule) => rule.kind === kind && subjects.some(rule.matches))?.text,
  };
}

/** `npm run *` also covers the bare `npm run`. */
function commandMatcher(pattern: string): RuleMatcher {
  const spaced = pattern.replace(/\s+/g, ' ');
  return (command) => matchesWildcard(spaced, command) || `${command} *` === spaced;
}

function nameMatcher(pattern: string): RuleMatcher {
  return (name) => matchesWildcard(pattern.toLowerCase(), name.toLowerCase().replace(/\.$/, ''));
}

/** As in .gitignore, a bare name matches at any depth, and a folder covers what is in it. */
function pathMatcher(pattern: string, { places, disk }: Pick<Policy, 'places' | 'disk'>): RuleMatcher {
  const { base, glob } = picomatch.scan(pattern.replace(/(?<=.)\/$/, ''), { unescape: true });
  const start = /^~(\/|$)/.test(base) ? join(places.home, base.slice(1)) : base;
  // The fixed part may be a link, while the paths that are checked have theirs resolved.
  const root = disk.realPath(isAbsolute(start) ? start : join(places.project, start));
  const under = (folder: string, globs: string[]): RuleMatcher => {
    const matches = picomatch(globs, { dot: true, nocase: true });
    return (path) => {
      const [from, to] = [folder.toLowerCase(), path.toLowerCase()];
      return isWithin(from, to) && (globs.length === 0 || matches(relative(from, to).replaceAll(sep, '/')));
    };
  };
  const anchored = under(root, glob ? [glob, `${glob}/**`] : []);
  if (/^~|\/./.test(pattern)) return anchored;
  const name = pattern.replace(/\/$/, '');
  const anywhere = [places.project, ...places.added].map((folder) => under(folder, [`**/${name}`, `**/${name}/**`]));
  return (path) => anchored(path) || anywhere.some((matches) => matches(path));
}

import { relative } from 'node:path';
import type { Places } from '../../core/disk.js';
import { type Command, textsOf } from '../../shell/command.js';

/**
 * Commands for which "always" covers any arguments inside the project. None of them deletes, overwrites, installs, or
 * takes code as an argument; for all others "always" covers the one exact command.
 */
const FAMILY =
  /^(mkdir|touch|tsc|eslint|git (add|commit)|cargo (build|check|clippy|fmt)|go (build|vet|fmt)|ruff (check|format)|(npm|pnpm|yarn|bun) run \w[\w:.-]*)(?= |$)/;

/** Options with which a member of a family would run something else. */
const RUNS_OTHER = /^--?(config|toolexec|vettool|ldflags|script-shell|node-options|shell|eval|preload|require|import)/;

export function familyGrant(command: Command): string | undefined {
  const texts = textsOf(command.words);
  const family = FAMILY.exec(texts.join(' '))?.[0];
  const wordForWord = family?.split(' ').every((word, index) => word === texts[index]);
  return wordForWord && !texts.some((text) => RUNS_OTHER.test(text)) ? `\`${family}\` with any arguments` : undefined;
}

export function exactGrant({ variables, source, folder }: Command, { project }: Places): string {
  return lineGrant([...variables, source].join(' ')) + (folder === project ? '' : ` in ${relative(project, folder)}`);
}

export const lineGrant = (line: string): string => `exactly \`${line.trim()}\``;

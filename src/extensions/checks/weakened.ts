import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../core/extension.js';
import { isTestFile } from '../../core/paths.js';

const CHECKS = /\b(?:assert\w*|expect|should|t\.(?:Error|Fatal)\w*|def test\w*|(?:it|test)\()/g;
const COMMENT = /^[ \t]*(?:# |\/\/).*/gm;
const SKIPS = /\b(?:skip\w*|xfail|expectedFailure|xit|todo|only)\b|#\[ignore/gi;

/** The test files that the request has removed, or left with fewer checks or more skips. A changed value is neither. */
export function weakenedTests({ calls }: Run, project: string): string[] {
  const writes = calls.flatMap(({ effect, result }) => (effect?.kind === 'write' && result.changed ? [effect] : []));
  const changed = new Set(calls.flatMap(({ result }) => (result.tests ? [] : (result.changed ?? []))));
  return [...changed].filter(isTestFile).filter((path) => {
    const own = writes.filter((write) => write.path === path);
    if (own[0]?.creates) return false;
    if (!existsSync(join(project, path))) return true;
    const [before, after] = [own[0]?.content.before, own.at(-1)?.content.after].map((bytes) =>
      new TextDecoder().decode(bytes).replace(COMMENT, ''),
    );
    const growth = (pattern: RegExp) => (after?.match(pattern)?.length ?? 0) - (before?.match(pattern)?.length ?? 0);
    return growth(CHECKS) < 0 || growth(SKIPS) > 0;
  });
}

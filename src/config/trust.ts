import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Paths } from './paths.js';

/** A file name that stands for a project in lcode's state folder. */
export function projectKey(project: string): string {
  return createHash('sha256').update(project).digest('hex').slice(0, 16);
}

// One file a project, so that two lcodes never rewrite each other's list.
const marker = (paths: Paths, project: string): string => join(paths.state, 'trusted', projectKey(project));

export function isTrusted(paths: Paths, project: string): boolean {
  return existsSync(marker(paths, project));
}

export function trustProject(paths: Paths, project: string): void {
  const path = marker(paths, project);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, `${project}\n`, { mode: 0o600 });
}

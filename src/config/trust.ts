import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readCached } from '../storage/json-cache.js';
import { replaceFile } from '../storage/replace-file.js';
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

const grantsPath = (paths: Paths, project: string): string =>
  join(paths.state, 'grants', `${projectKey(project)}.json`);

/** The answers of "always" that the user has saved for a project. */
export function readGrants(paths: Paths, project: string): string[] {
  const grants = readCached(grantsPath(paths, project));
  return Array.isArray(grants) ? grants.map(String) : [];
}

export function writeGrants(paths: Paths, project: string, grants: string[]): void {
  replaceFile(grantsPath(paths, project), JSON.stringify(grants));
}

export function trustProject(paths: Paths, project: string): void {
  const path = marker(paths, project);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, `${project}\n`, { mode: 0o600 });
}

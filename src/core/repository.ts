import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The root of the repository that a folder lies in. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** From the repository's root down to a folder in it. Outside a repository, that folder alone. */
export function foldersDownTo(folder: string, root = repositoryOf(folder) ?? folder): string[] {
  return folder === root || dirname(folder) === folder ? [folder] : [...foldersDownTo(dirname(folder), root), folder];
}

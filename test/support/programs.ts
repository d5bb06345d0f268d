import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of a real program that a test needs. Where it is missing the test is skipped, but never in CI. */
export function findProgram(name) {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found && process.env.CI) throw new Error(`${name} must be on the PATH in CI`);
  return found;
}

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asTyped, UNSPACED } from '../core/look-alikes.js';
import { list } from './disk.js';

const ADDED_SPACE = new RegExp(`(?<=[${UNSPACED}]) +| (?=[${UNSPACED}])`, 'gu');

/** What is left of a name once all that a model cannot see or copy is gone. */
export const asSeen = (name: string): string => asTyped(name.normalize()).replace(ADDED_SPACE, '');

/** An absolute path in which each missing name has given way to the one name beside it that has the same `key`. */
export function withTwins(path: string, key: (name: string) => string): string {
  if (existsSync(path) || dirname(path) === path) return path;
  const [folder, name] = [withTwins(dirname(path), key), basename(path)];
  const wanted = key(name);
  const [twin = name, other] = list(folder).filter((one) => key(one) === wanted);
  return join(folder, other ? name : twin);
}

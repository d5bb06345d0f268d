import type { Run } from '../../core/extension.js';
import type { Purpose } from '../../core/permission.js';
import type { FileContext } from '../../tools/context.js';
import { readText } from '../../workspace/files.js';
import type { Place } from '../../workspace/jail.js';
import { swap } from './candidate.js';

interface Version {
  place: Place;
  /** Before the request. */
  original: Buffer;
  /** As the request's last write left it. */
  current: Buffer;
}

/** File contents by real path. One that is not named is as it was before the request. */
export type Contents = ReadonlyMap<string, Buffer>;

/**
 * The files that the request has written over. Nothing if they cannot be taken back without a loss: a command has
 * changed files, or somebody else has saved one between two writes or since the last.
 */
export async function writtenFiles({ calls }: Run): Promise<Map<string, Version> | undefined> {
  const written = new Map<string, Version>();
  const created = new Set<string>();
  for (const { effect, result } of calls) {
    if (!result.changed || result.tests) continue;
    if (effect?.kind !== 'write') return undefined;
    const { path, realPath, content } = effect;
    if (!content.before) created.add(realPath);
    if (!content.before || created.has(realPath)) continue;
    const { original = Buffer.from(content.before), current = original } = written.get(realPath) ?? {};
    if (!current.equals(content.before)) return undefined;
    written.set(realPath, { place: { path, realPath }, original, current: Buffer.from(content.after) });
  }
  for (const { place, current } of written.values()) {
    if (!(await readText(place).catch(() => undefined))?.equals(current)) return undefined;
  }
  return written;
}

/** Gives the written files these contents, and says whether all went well. */
export async function setContents(run: Run, files: FileContext, wanted: Contents, purpose: Purpose): Promise<boolean> {
  const written = await writtenFiles(run);
  for (const [realPath, { place, original, current }] of written ?? []) {
    const after = wanted.get(realPath) ?? original;
    if (!after.equals(current) && (await swap(run, files, { place, before: current, after }, purpose)).outcome !== 'ok')
      return false;
  }
  return written !== undefined;
}

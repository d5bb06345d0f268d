import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Aids } from '../core/aids.js';
import type { ReadEffect } from '../core/effect.js';
import { messageOf, UserError } from '../core/errors.js';
import { endingsOf } from '../core/paths.js';
import type { Jail, Place } from '../workspace/jail.js';
import type { SavedOutput } from '../workspace/saved-output.js';
import type { SeenFiles } from '../workspace/seen-files.js';

/** What the file tools of one session share. */
export interface FileContext {
  jail: Jail;
  seen: SeenFiles;
  saved: SavedOutput;
  aids: Aids;
  /** The real paths of the files in which a write has left a syntax error. */
  broken: Set<string>;
}

/** Finds what a reading tool was pointed at. Saved output is no file of the user's, so no rule applies to it. */
export function locate(context: FileContext, name: string): { place: Place; effect: ReadEffect } {
  const output = context.saved.placeOf(name);
  if (output) return { place: output, effect: { kind: 'read' } };
  const place = resolvePath(context, name);
  return { place, effect: { kind: 'read', realPath: place.realPath, namedPath: resolve(context.jail.project, name) } };
}

/**
 * A model's `/main.py` is the project's, if the machine has none. Models also make up a root, as in `/app/src/main.py`.
 * That has more than one reading, so it is refused, with the path that its end names.
 */
export function resolvePath({ jail, aids }: FileContext, name: string): Place {
  try {
    return jail.resolve(name);
  } catch (error) {
    if (!aids.has('path-hints') || !name.startsWith('/') || name.includes('..')) throw error;
    const meant = endingsOf(name).find((ending) => existsSync(join(jail.project, ending)));
    if (meant === name.slice(1) && !existsSync(name)) return jail.resolve(meant);
    throw meant ? new UserError(`${messageOf(error)} Did you mean ${meant}?`) : error;
  }
}

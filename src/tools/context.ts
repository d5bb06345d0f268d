import type { Aids } from '../core/aids.js';
import type { ReadEffect } from '../core/effect.js';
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
export function locate({ jail, saved }: FileContext, name: string): { place: Place; effect: ReadEffect } {
  const output = saved.placeOf(name);
  if (output) return { place: output, effect: { kind: 'read' } };
  const place = jail.resolve(name);
  return { place, effect: { kind: 'read', realPath: place.realPath } };
}

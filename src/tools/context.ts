import { resolve } from 'node:path';
import type { Editor } from '../core/editor.js';
import type { ReadEffect } from '../core/effect.js';
import { UserError } from '../core/errors.js';
import type { Jail, Place } from '../workspace/jail.js';
import type { SavedOutput } from '../workspace/saved-output.js';
import type { SeenFiles } from '../workspace/seen-files.js';

/** What the file tools of one session share. */
export interface FileContext {
  jail: Jail;
  seen: SeenFiles;
  saved: SavedOutput;
  editor?: Editor;
}

export class MissingPath extends UserError {
  constructor(readonly path: string) {
    super(`${path} does not exist. Find it with glob.`);
  }
}

/** Finds what a reading tool was pointed at. Saved output is no file of the user's, so no rule applies to it. */
export function locate({ saved, jail }: FileContext, name: string): { place: Place; effect: ReadEffect } {
  const output = saved.placeOf(name);
  if (output) return { place: output, effect: { kind: 'read' } };
  const place = jail.resolve(name);
  return { place, effect: { kind: 'read', realPath: place.realPath, namedPath: resolve(jail.project, name) } };
}

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { UserError } from '../core/errors.js';
import { isWithin } from '../core/paths.js';
import { oneLine } from '../core/text.js';
import { realPath as followLinks } from './disk.js';
import { asSeen, withTwins } from './twins.js';

/** A file or folder that the tools may use. It need not exist. */
export interface Place {
  /** As shown to people and to the model: relative to the project where it lies inside. */
  path: string;
  /** Absolute, with links resolved. The only path that is ever opened. */
  realPath: string;
}

const MAX_PATH_LENGTH = 4096;

/** Keeps paths inside the project and the folders that the user added. */
export class Jail {
  private readonly roots: string[];

  /** `project` has its links resolved. `addDirs` may be relative to it, or start with `~`. */
  constructor(
    readonly project: string,
    addDirs: readonly string[] = [],
  ) {
    this.roots = [project, ...addDirs.map((folder) => this.follow(folder))];
  }

  /** Throws `UserError` if the name leads outside, be it by `..`, an absolute path or a link. */
  resolve(name: string): Place {
    const realPath = this.follow(name);
    if (!this.roots.some((root) => isWithin(root, realPath))) {
      throw new UserError(`${name} is outside the project. Use a path inside it, relative to its root.`);
    }
    return this.placeOf(realPath);
  }

  placeOf(realPath: string): Place {
    const path = isWithin(this.project, realPath) ? relative(this.project, realPath) || '.' : realPath;
    return { path: path.replaceAll(sep, '/'), realPath };
  }

  private follow(name: string): string {
    if (name.length > MAX_PATH_LENGTH || /\p{Cc}/u.test(name.trim())) {
      throw new UserError(`"${oneLine(name, 60)}" is not a path.`);
    }
    const literal = resolve(this.project, name);
    return followLinks(existsSync(literal) ? literal : withTwins(resolve(this.project, asMeant(name)), asSeen));
  }
}

/** Models write paths as they would for a shell: padded, in quotes, or under `~`. */
function asMeant(name: string): string {
  return name
    .trim()
    .replace(/^(["'`])(.*)\1$/, '$2')
    .replace(/^~(?=$|\/)/, homedir);
}

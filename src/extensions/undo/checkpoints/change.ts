/** What stands at a path. These types are stored as they are, so a change here is a change of the store's format. */
export type PathState =
  | { kind: 'absent' }
  /** `inode` is there for a file with several hard links. */
  | { kind: 'file'; hash: string; mode: number; inode?: number }
  | { kind: 'link'; target: string }
  | { kind: 'folder'; mode: number }
  /** Something of which no copy is kept. `stamp` differs once it has changed. */
  | { kind: 'unsaved'; why: string; stamp: string }
  /** Something with no copy that was only moved, and so can be moved back. */
  | { kind: 'moved'; id: string };

export const ABSENT: PathState = { kind: 'absent' };

export interface Change {
  /** Relative to the project. */
  path: string;
  before: PathState;
  after: PathState;
  /** Why some of it may be the user's work, which is never taken back without a yes. */
  doubt?: string;
  /** A command changed it, and git ignores it. */
  ignored?: true;
  /** The folder with whose other changes it stands or falls: a repository that was moved, or an ignored one. */
  group?: string;
  /** Another hard link to the file that was here. */
  twin?: string;
}

export function sameState(a: PathState, b: PathState): boolean {
  switch (a.kind) {
    case 'absent':
      return b.kind === a.kind;
    case 'file':
      return b.kind === a.kind && a.hash === b.hash && a.mode === b.mode;
    case 'link':
      return b.kind === a.kind && a.target === b.target;
    case 'folder':
      return b.kind === a.kind && a.mode === b.mode;
    case 'unsaved':
      return b.kind === a.kind && a.stamp === b.stamp;
    case 'moved':
      return b.kind === a.kind && a.id === b.id;
  }
}

export const differs = ({ before, after }: Change): boolean => !sameState(before, after);

/** Folds changes, oldest first, into one for each path. */
export function foldChanges(changes: Iterable<Change>): Change[] {
  const net = new Map<string, Change>();
  for (const change of changes) {
    const earlier = net.get(change.path);
    if (!earlier) {
      net.set(change.path, change);
      continue;
    }
    const gap = sameState(earlier.after, change.before) ? undefined : "changed between two of the model's changes";
    const doubt = gap ?? earlier.doubt ?? change.doubt;
    const group = earlier.group ?? change.group;
    net.set(change.path, { ...earlier, after: change.after, doubt, group, ignored: earlier.ignored && change.ignored });
  }
  return [...net.values()];
}

/** Whether a change is to a file or link, as against a folder that came, went or changed its mode. */
export function touchesFile({ before, after }: Change): boolean {
  return [before, after].some(({ kind }) => kind !== 'folder' && kind !== 'absent');
}

/** The folders that lead to a path, outermost first. */
export function parentsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(0, -1).flatMap((part, index) => (part === '..' ? [] : [parts.slice(0, index + 1).join('/')]));
}

export const isAtOrUnder = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

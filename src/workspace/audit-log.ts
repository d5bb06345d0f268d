import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Effect } from '../core/effect.js';
import { messageOf } from '../core/errors.js';
import type { Ruling } from '../core/permission.js';

export interface AuditLog {
  /** Never throws: the first failure is reported, and the work goes on. */
  record(effect: Effect, ruling: Ruling, outcome?: string): void;
}

const LOG = 'audit.jsonl';

/**
 * The project's `.lcode/audit.jsonl`. Nothing is created before the first record. While the project is empty, records go to
 * `elsewhere`, since `git clone` and project generators refuse a folder that is not.
 */
export function openAuditLog(project: string, elsewhere: string, onFailure: (message: string) => void): AuditLog {
  const folder = join(project, '.lcode');
  let reported = false;
  return {
    record(effect, ruling, outcome) {
      if (effect.kind === 'read') return;
      const line = JSON.stringify({ time: new Date().toISOString(), ...subjectOf(effect), ...ruling, outcome });
      try {
        const isEmpty = !existsSync(folder) && readdirSync(project).every((name) => name === '.git');
        if (isEmpty) mkdirSync(dirname(elsewhere), { recursive: true, mode: 0o700 });
        else prepareFolder(folder);
        withPlainFile(isEmpty ? elsewhere : join(folder, LOG), (file) => appendFileSync(file, `${line}\n`));
      } catch (error) {
        if (!reported) onFailure(`The audit log cannot be written: ${messageOf(error)}`);
        reported = true;
      }
    },
  };
}

/** A diff stays out: it can be huge, and hold secrets. */
function subjectOf(effect: Effect): object {
  return effect.kind === 'write' ? { kind: effect.kind, path: effect.path, creates: effect.creates } : effect;
}

/** The ignore file names itself and the log, so that `config.toml` beside them can still be committed. */
function prepareFolder(folder: string): void {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) throw new Error(`${folder} is a link or a file. Make it a plain folder.`);
  mkdirSync(folder, { recursive: true });
  withPlainFile(join(folder, '.gitignore'), (file) => {
    const rules = readFileSync(file, 'utf8');
    if (!rules) appendFileSync(file, `/.gitignore\n/${LOG}\n`);
    else if (!/^\/?(\*|audit\.jsonl)\s*$/m.test(rules)) appendFileSync(file, `\n/${LOG}\n`);
  });
}

/** A stranger's project can hold a link here, to have lcode append to a file of the user's. */
function withPlainFile(path: string, use: (file: number) => void): void {
  const refusal = `${path} is not a plain file. Remove it.`;
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error(refusal);
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW } = constants;
  const file = openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
  try {
    if (fstatSync(file).nlink > 1) throw new Error(refusal);
    use(file);
  } finally {
    closeSync(file);
  }
}

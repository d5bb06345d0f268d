import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { projectKey } from '../../config/trust.js';
import type { Effect } from '../../core/effect.js';
import { messageOf } from '../../core/errors.js';
import { warning } from '../../core/events.js';
import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';

const LOG = 'audit.jsonl';

/**
 * The project's `.lcode/audit.jsonl`. Nothing is created before the first record. While the project is empty, records go to
 * lcode's state folder, since `git clone` and project generators refuse a folder that is not.
 */
export function auditLog({ config: { project, paths, settings }, emit }: ExtensionContext): Extension {
  const [folder, elsewhere] = [join(project, '.lcode'), join(paths.state, 'audit', `${projectKey(project)}.jsonl`)];
  let reported = false;
  return {
    onRuling(effect, ruling, outcome) {
      if (effect.kind === 'read' || settings.permission_mode === 'read-only') return;
      const line = JSON.stringify({ time: new Date().toISOString(), ...subjectOf(effect), ...ruling, outcome });
      try {
        const isEmpty = !fs.existsSync(folder) && fs.readdirSync(project).every((name) => name === '.git');
        if (isEmpty) fs.mkdirSync(dirname(elsewhere), { recursive: true, mode: 0o700 });
        else prepareFolder(folder);
        withPlainFile(isEmpty ? elsewhere : join(folder, LOG), (file) => fs.appendFileSync(file, `${line}\n`));
      } catch (error) {
        if (!reported) emit(warning(`The audit log cannot be written: ${messageOf(error)}`));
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
  const found = fs.lstatSync(folder, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) throw new Error(`${folder} is a link or a file. Make it a plain folder.`);
  fs.mkdirSync(folder, { recursive: true });
  withPlainFile(join(folder, '.gitignore'), (file) => {
    const rules = fs.readFileSync(file, 'utf8');
    if (!rules) fs.appendFileSync(file, `/.gitignore\n/${LOG}\n`);
    else if (!/^\/?(\*|audit\.jsonl)\s*$/m.test(rules)) fs.appendFileSync(file, `\n/${LOG}\n`);
  });
}

/** A stranger's project can hold a link here, to have lcode append to a file of the user's. */
function withPlainFile(path: string, use: (file: number) => void): void {
  const refusal = `${path} is not a plain file. Remove it.`;
  if (fs.lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error(refusal);
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW } = fs.constants;
  const file = fs.openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
  try {
    if (fs.fstatSync(file).nlink > 1) throw new Error(refusal);
    use(file);
  } finally {
    fs.closeSync(file);
  }
}

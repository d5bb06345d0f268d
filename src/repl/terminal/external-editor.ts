import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { UserError } from '../../core/errors.js';

/** Opens a text in the user's editor. It blocks, so that lcode neither draws nor reads keys meanwhile. */
export function editExternally(text: string): string {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const folder = mkdtempSync(join(tmpdir(), 'lcode-'));
  const file = join(folder, 'prompt.md');
  try {
    writeFileSync(file, text);
    const { failed } = execaSync('sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit', reject: false });
    if (failed) throw new UserError(`The editor (${editor}) failed, so the draft is as it was. Check $EDITOR.`);
    return new TextDecoder().decode(readFileSync(file)).trimEnd();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

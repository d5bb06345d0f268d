import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { decodeText } from '../../core/encoding.js';
import { UsageError } from '../../core/errors.js';
import { stripControls } from '../../core/text.js';

const STDIN = 0;
const MAX_BYTES = 16 * 1024 * 1024;
const HINT_AFTER_MS = 3000;

export async function readPipedInput(): Promise<string> {
  if (isatty(STDIN) || fstatSync(STDIN).isCharacterDevice()) return '';
  const hint = setTimeout(() => {
    process.stderr.write('Waiting for piped input to end. If there is none, run lcode with </dev/null.\n');
  }, HINT_AFTER_MS);
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of process.stdin) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_BYTES)
        throw new UsageError('The piped input is over 16 MiB. Pipe less, or name a file in the task.');
    }
  } finally {
    clearTimeout(hint);
  }
  return stripControls(decodeText(Buffer.concat(chunks)));
}

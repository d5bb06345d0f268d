// What the saved cache and `lcode tune` are worth, with a real llama-server from the PATH.
//   node benchmarks/llama-cpp.js MODEL.gguf
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const CLI = resolve(import.meta.dirname, '../dist/cli.js');
/** The keeper stops a server about a second after its last user has gone. */
const STOP_MS = 4000;
const LOG = Array.from(
  { length: 290 },
  (_, n) => `job ${n} ended with status ${(n * 7) % 5} after ${(n * 37) % 900} ms`,
);

if (!process.argv[2]) throw new Error('Usage: node benchmarks/llama-cpp.js MODEL.gguf');
const home = mkdtempSync(join(tmpdir(), 'lcode-benchmark-'));
const cwd = join(home, 'project');
const env = {
  PATH: process.env.PATH,
  HOME: home,
  LCODE_PROVIDER: 'llama.cpp',
  LCODE_MODEL: resolve(process.argv[2]),
  LCODE_CONTEXT: '8k',
};
mkdirSync(cwd);

/** Runs one step on a stopped server. The time is from when the model has loaded to its first token. */
async function firstToken(task, ...flags) {
  const args = [CLI, '-p', task, '--no-think', '--read-only', '--max-steps', '1', '--output', 'stream-json', ...flags];
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const measured = {};
  for await (const line of createInterface({ input: child.stdout })) {
    const { activity, usage } = JSON.parse(line);
    if (activity?.kind === 'idle') measured.loaded ??= performance.now();
    if (['answering', 'writing-call'].includes(activity?.kind)) measured.ms ??= performance.now() - measured.loaded;
    if (usage) measured.tokens = usage.input_tokens;
  }
  await closed;
  await sleep(STOP_MS);
  return measured;
}

try {
  await firstToken(`${LOG.join('\n')}\n\nSay only "ok".`);
  const saved = await firstToken('Say only "yes".', '-c');
  rmSync(join(home, '.local/state/lcode/saved-caches'), { recursive: true });
  const cold = await firstToken('Say only "no".', '-c');
  const seconds = ({ ms, tokens }) => `${(ms / 1000).toFixed(2)} s at ${tokens} tokens`;
  console.log(
    `First token of -c: ${seconds(saved)} with the saved cache, ${seconds(cold)} without: ${(cold.ms / saved.ms).toFixed(0)}×\n`,
  );
  spawnSync(process.execPath, [CLI, 'tune'], { cwd, env, stdio: 'inherit' });
} finally {
  await sleep(STOP_MS);
  rmSync(home, { recursive: true });
}

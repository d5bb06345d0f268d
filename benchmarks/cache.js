// What warming up saves on the first token, and how much of a long request's prompts the server's cache serves.
//   LCODE_MODEL=NAME node benchmarks/cache.js [--runs 3]
// It drives the REPL on an Ollama of its own, whose debug log tells what was cached. That needs Ollama before 0.30.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Terminal } from '../scripts/terminal/terminal.js';

const { values: options } = parseArgs({ options: { runs: { type: 'string', default: '3' } } });
const model = process.env.LCODE_MODEL;
if (!model) throw new Error('Set LCODE_MODEL to an installed model.');

const STEPS = 10;
const PARTS = ['engine', 'wheel', 'brake', 'horn', 'seat', 'door', 'lamp', 'pedal', 'mirror', 'wiper'];
const LONG_TASK = `Read ${PARTS[0]}.txt with read_file. It names the next file to read. Go on until a file says to stop.`;

const root = mkdtempSync(join(tmpdir(), 'lcode-cache-'));
const project = join(root, 'project');
mkdirSync(project);
for (const [i, part] of PARTS.entries()) {
  const next = PARTS[i + 1] ? `Now call read_file on ${PARTS[i + 1]}.txt.` : 'Stop.';
  writeFileSync(join(project, `${part}.txt`), `The ${part} is in good order. ${next}\n`);
}

const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const host = `127.0.0.1:${probe.address().port}`;
probe.close();
const serverEnv = { ...process.env, OLLAMA_HOST: host, OLLAMA_DEBUG: '1', OLLAMA_NO_CLOUD: '1', OLLAMA_NOPRUNE: '1' };
const server = spawn('ollama', ['serve'], { env: serverEnv });
let log = '';
for (const stream of [server.stdout, server.stderr]) {
  stream.on('data', (text) => {
    log += text;
  });
}

async function until(holds) {
  while (!holds()) await sleep(20);
}

/** One request in a fresh REPL on an unloaded model, typed once any warm-up is over. */
async function request(task, { warm, maxSteps }) {
  await fetch(`http://${host}/api/generate`, { method: 'POST', body: JSON.stringify({ model, keep_alive: 0 }) });
  await sleep(1000);
  const home = mkdtempSync(join(root, 'home-'));
  // Nobody is asked, and a small model makes up addresses to fetch.
  mkdirSync(join(home, '.config/lcode'), { recursive: true });
  writeFileSync(join(home, '.config/lcode/config.toml'), 'web = "off"\n');
  const flags = ['--context', '8k', '--max-steps', `${maxSteps}`, '--yolo', ...(warm ? [] : ['--without', 'warm-up'])];
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: host, LCODE_MODEL: model };
  log = '';
  const terminal = new Terminal([process.execPath, resolve('dist/cli.js'), ...flags], { cwd: project, env });
  await terminal.until('% of');
  if (warm) await until(() => /POST +"\/api\/chat"/.test(log));
  log = '';
  terminal.type(`${task}\r`);
  await until(() => stopIn(home));
  await terminal.kill();
  const prompts = [...log.matchAll(/loading cache slot.* used=(\d+) remaining=(\d+)/g)];
  const sum = (group) => prompts.reduce((total, match) => total + Number(match[group]), 0);
  return { ...stopIn(home), cached: sum(1), read: sum(2) };
}

function stopIn(home) {
  const logs = readdirSync(home, { recursive: true }).filter((name) => /sessions.*\.jsonl$/.test(name));
  const lines = logs.flatMap((name) => readFileSync(join(home, name), 'utf8').split('\n').slice(0, -1));
  return lines.map((line) => JSON.parse(line)).find(({ type }) => type === 'stop');
}

/** From Enter to the end of a one-step request, less the time that the model spent writing. */
async function firstToken(warm) {
  const waits = [];
  for (let run = 0; run < Number(options.runs); run++) {
    const { elapsedMs, usage } = await request('say hi', { warm, maxSteps: 1 });
    waits.push((elapsedMs - usage.writeMs) / 1000);
  }
  return waits.toSorted((a, b) => a - b)[waits.length >> 1];
}

try {
  await until(() => log.includes('Listening on'));
  const [cold, warm] = [await firstToken(false), await firstToken(true)];
  console.log(
    `First token: ${cold.toFixed(2)} s cold, ${warm.toFixed(2)} s warmed, ${(cold / warm).toFixed(1)}× shorter.`,
  );
  const { steps, cached, read } = await request(LONG_TASK, { warm: true, maxSteps: STEPS });
  const share = ((100 * cached) / (cached + read)).toFixed(1);
  console.log(`Over ${steps} steps: ${cached} of ${cached + read} prompt tokens came from the cache, ${share}%.`);
  if (steps < STEPS) console.log(`The model stopped before step ${STEPS}.`);
} finally {
  server.kill();
  rmSync(root, { recursive: true, force: true });
}

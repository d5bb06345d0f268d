// How soon the prompt is ready, and whether a key or a token costs more in a long session.
//   node benchmarks/repl.js [--runs 9] [--messages 2000] [--pi path/to/pi]     (or PI_BIN; pi needs Node 22)
// Both programs run on this Node, in a scratch home, against a scripted server on loopback.
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Terminal } from '../scripts/terminal/terminal.js';
import { median } from './median.js';
import { configurePi } from './peers/pi.js';

const { values: options } = parseArgs({
  options: {
    runs: { type: 'string', default: '9' },
    messages: { type: 'string', default: '2000' },
    pi: { type: 'string', default: process.env.PI_BIN ?? '' },
  },
});
const SHORT_SESSION = 20;
const SAMPLES = 100;
/** Longer than a frame, so that each key and each token is drawn by itself. */
const PAUSE_MS = 30;

const root = mkdtempSync(join(tmpdir(), 'lcode-repl-'));
const [home, project, cpuFile] = ['home', 'project', 'cpu'].map((name) => join(root, name));
for (const folder of [home, project]) mkdirSync(folder);

/** It repeats the last message, or for "stream" hands the open reply to the benchmark. */
const server = createServer(async (request, response) => {
  const body = request.method === 'POST' ? await json(request) : {};
  const line = (content, done) =>
    `${JSON.stringify({ message: { role: 'assistant', content }, done, done_reason: 'stop' })}\n`;
  const model_info = { 'general.architecture': 'llama', 'llama.context_length': 2 ** 20 };
  const about = {
    version: '0.33.0',
    models: [{ name: 'scripted:latest', size: 1e6 }],
    capabilities: ['completion', 'tools'],
    model_info,
  };
  const said = body.messages?.at(-1)?.content;
  if (request.url !== '/api/chat') response.end(JSON.stringify(about));
  else if (said !== 'stream') response.end(line(`Heard ${said}.`, true));
  else
    server.emit('stream', {
      write: (text) => response.write(line(text, false)),
      end: () => response.end(line('', true)),
    });
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}`;

const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
const lcode = {
  args: [resolve('dist/cli.js')],
  env: { ...env, OLLAMA_HOST: url, LCODE_MODEL: 'scripted', LCODE_CONTEXT: '1m' },
};
const start = ({ args, env }) => new Terminal([process.execPath, ...args], { cwd: project, env });

/** Ready means that the model's name is on the screen, and that a key typed then has been drawn. */
async function timeToPrompt(program) {
  const began = performance.now();
  const terminal = start(program);
  try {
    await terminal.until('scripted');
    terminal.type('§');
    await terminal.until('§');
    return performance.now() - began;
  } finally {
    // Compiled code is kept only on an orderly exit, which is how people leave.
    terminal.pty.kill('SIGTERM');
    await terminal.exited;
  }
}

async function compareStarts() {
  const programs = { lcode };
  if (options.pi) {
    const piEnv = configurePi({ folder: join(home, 'pi'), url: `${url}/v1`, model: 'scripted', window: 32768 });
    programs.pi = { args: [resolve(options.pi)], env: { ...env, ...piEnv } };
  }
  const times = { lcode: [], pi: [] };
  // The first round fills the caches and does not count.
  for (let round = 0; round <= Number(options.runs); round++) {
    for (const [name, program] of Object.entries(programs)) times[name].push(await timeToPrompt(program));
  }
  const [ours, theirs] = [times.lcode, times.pi].map((runs) => median(runs.slice(1)));
  const against = theirs ? `pi ${theirs.toFixed(0)} ms, ratio ${(ours / theirs).toFixed(2)}` : 'give --pi to compare';
  console.log(`Ready prompt, median of ${options.runs}: lcode ${ours.toFixed(0)} ms, ${against}`);
}

/** The processor time that lcode spends on one action, in milliseconds. */
async function costOf(terminal, action) {
  const used = async () => {
    rmSync(cpuFile, { force: true });
    terminal.pty.kill('SIGUSR2');
    do await setTimeout(PAUSE_MS);
    while (!existsSync(cpuFile) || !readFileSync(cpuFile, 'utf8'));
    return Number(readFileSync(cpuFile, 'utf8')) / 1000;
  };
  const before = await used();
  for (let sample = 0; sample < SAMPLES; sample++) {
    await action(sample);
    await setTimeout(PAUSE_MS);
  }
  return ((await used()) - before) / SAMPLES;
}

async function measure(terminal) {
  const key = await costOf(terminal, (sample) => {
    terminal.type(sample % 2 ? '\x7f' : '§');
    return terminal.until(sample % 2 ? 'Describe a task' : '› §');
  });
  terminal.type('stream\r');
  const [reply] = await once(server, 'stream');
  const token = await costOf(terminal, (sample) => reply.write(`word${sample}${sample % 20 === 19 ? '\n\n' : ' '}`));
  reply.end();
  await terminal.until('Describe a task');
  return { key, token };
}

async function compareCosts() {
  const report = `import{writeFileSync as w}from'node:fs';process.on('SIGUSR2',()=>{const u=process.cpuUsage();w(${JSON.stringify(cpuFile)},String(u.user+u.system))})`;
  const terminal = start({
    ...lcode,
    args: ['--import', `data:text/javascript,${encodeURIComponent(report)}`, ...lcode.args],
  });
  let messages = 0;
  const measureAt = async (length) => {
    for (; messages < length; messages += 2) {
      terminal.type(`message ${messages}\r`);
      await terminal.until(new RegExp(`Heard message ${messages}\\..*Describe a task`, 's'));
    }
    messages += 2;
    return measure(terminal);
  };
  try {
    await terminal.until('% of');
    // Unwarmed code would make the short session look dear, and the long one cheap.
    for (let round = 0; round < 3; round++) await measureAt(0);
    const short = await measureAt(SHORT_SESSION);
    const long = await measureAt(Number(options.messages));
    for (const what of ['key', 'token']) {
      const costs = `${short[what].toFixed(2)} ms after ${SHORT_SESSION} messages, ${long[what].toFixed(2)} ms after ${options.messages}`;
      console.log(`Processor time for a ${what}: ${costs}, ratio ${(long[what] / short[what]).toFixed(2)}`);
    }
  } finally {
    await terminal.kill();
  }
}

try {
  await compareStarts();
  await compareCosts();
} finally {
  server.closeAllConnections();
  server.close();
  rmSync(root, { recursive: true, force: true });
}

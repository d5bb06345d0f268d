// What checkpoints add to a command and to the first request, and how long a long session takes to resume.
//   node benchmarks/checkpoints.js [--files 2000,20000] [--messages 2500,5000,10000] [--ignored-mb 1000] [--runs 5]
// The built lcode runs in a scratch home against a scripted server on loopback, which notes when requests arrive.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { median } from './median.js';

const { values: options } = parseArgs({
  options: {
    files: { type: 'string', default: '2000,20000' },
    messages: { type: 'string', default: '2500,5000,10000' },
    'ignored-mb': { type: 'string', default: '1000' },
    runs: { type: 'string', default: '5' },
  },
});
const RUNS = Number(options.runs);
const FILE_BYTES = 4000;
const UPLOADS = 2000;
const FILES_PER_FOLDER = 20;

const root = mkdtempSync(join(tmpdir(), 'lcode-checkpoints-'));
const bash = (command) => ({ content: '', tool_calls: [{ function: { name: 'bash', arguments: { command } } }] });
const change = (n) => bash(`echo ${randomBytes(4).toString('hex')} > step-${n}.txt`);

let script = [];
let arrivals = [];
const server = createServer(async (request, response) => {
  const arrived = performance.now();
  const body = request.method === 'POST' ? await json(request) : {};
  const model_info = { 'general.architecture': 'llama', 'llama.context_length': 2 ** 20 };
  const about = { version: '0.33.0', models: [{ name: 'scripted:latest', size: 1e6 }], model_info };
  if (request.url !== '/api/chat')
    return response.end(JSON.stringify({ ...about, capabilities: ['completion', 'tools'] }));
  const message = { role: 'assistant', ...(script[arrivals.length] ?? { content: 'Done.' }) };
  arrivals.push({ ms: arrived, messages: body.messages.length });
  response.end(`${JSON.stringify({ message, done: true, done_reason: 'stop' })}\n`);
}).listen(0, '127.0.0.1');
await once(server, 'listening');

/** Gives the wait before each request to the model: from the start for the first, then from the one before. */
async function run({ project, home }, replies, flags = []) {
  [script, arrivals] = [replies, []];
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: url, LCODE_MODEL: 'scripted', LCODE_CONTEXT: '1m' };
  const began = performance.now();
  const args = [resolve('dist/cli.js'), '-p', 'Go on.', '--yolo', '--output', 'json', ...flags];
  const child = spawn(process.execPath, args, { cwd: project, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const outcome = await json(child.stdout);
  if (outcome.status !== 'done' || outcome.files_changed.length !== replies.length) {
    throw new Error(`lcode did not play the script: ${JSON.stringify(outcome)}`);
  }
  return arrivals.map(({ ms }, index) => ms - (arrivals[index - 1]?.ms ?? began));
}

function writeSources(top, files) {
  for (let n = 0; n < files; n++) {
    const group = Math.floor(n / FILES_PER_FOLDER);
    const folder = join(top, `part-${group % 30}`, `group-${group}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${n}.txt`), randomBytes(FILE_BYTES / 2).toString('hex'));
  }
}

/** With `ignoredMb`, it also has a database of a quarter of that, 2,000 uploads of the rest, and installed packages. */
function makeProject(files, ignoredMb = 0) {
  const project = mkdtempSync(join(root, 'project-'));
  writeSources(project, files);
  writeFileSync(join(project, '.gitignore'), 'dist/\n*.log\n*.db\nuploads/\nnode_modules/\n');
  if (!ignoredMb) return project;
  writeSources(join(project, 'node_modules'), files);
  writeFileSync(join(project, 'dev.db'), randomBytes(ignoredMb * 250_000));
  mkdirSync(join(project, 'uploads'));
  for (let n = 0; n < UPLOADS; n++)
    writeFileSync(join(project, `uploads/${n}`), randomBytes((ignoredMb * 750_000) / UPLOADS));
  return project;
}

const newHome = () => mkdtempSync(join(root, 'home-'));

/** Each step holds one command and two snapshots, the one before it and the one after. */
async function measureCheckpoints(files, ignoredMb) {
  const project = makeProject(files, ignoredMb);
  const samples = { firstRequest: [], firstStep: [], laterStep: [], nextProcess: [] };
  for (let n = 0; n < RUNS; n++) {
    const place = { project, home: newHome() };
    const [firstRequest, firstStep, ...later] = await run(place, [0, 1, 2, 3].map(change));
    const [, nextProcess] = await run(place, [change(0)]);
    for (const [name, ms] of Object.entries({ firstRequest, firstStep, laterStep: later, nextProcess })) {
      samples[name] = samples[name].concat(ms);
    }
    rmSync(place.home, { recursive: true });
  }
  return Object.fromEntries(Object.entries(samples).map(([name, list]) => [name, median(list)]));
}

/** Repeats a real request of four messages: the task, a call, its result and the answer. */
async function measureResume(messages) {
  const place = { project: makeProject(0), home: newHome() };
  await run(place, [bash('seq 60 | tee out.txt')]);
  const sessions = join(place.home, '.local/state/lcode/sessions');
  const path = join(
    sessions,
    readdirSync(sessions, { recursive: true }).find((name) => name.endsWith('.jsonl')),
  );
  const log = readFileSync(path, 'utf8');
  const start = log.indexOf('{"type":"request"');
  const samples = [];
  for (let n = 0; n < RUNS; n++) {
    writeFileSync(path, log.slice(0, start) + log.slice(start).repeat(Math.ceil(messages / 4)));
    samples.push((await run(place, [], ['-c']))[0]);
    if (arrivals[0].messages < messages) throw new Error(`only ${arrivals[0].messages} messages were sent`);
  }
  return median(samples);
}

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const against = (ms, base) => `${ms.toFixed(0)} ms (${(ms / base).toFixed(1)}×)`;
try {
  row('Files', 'First model request', 'First command', 'A later command', 'First command of the next lcode');
  row(...Array(5).fill('---'));
  const empty = await measureCheckpoints(0);
  const sizes = [0, ...options.files.split(',').map(Number)].map((files) => [files, 0]);
  for (const [files, ignoredMb] of [...sizes, [sizes.at(-1)[0], Number(options['ignored-mb'])]]) {
    const measured = files === 0 ? empty : await measureCheckpoints(files, ignoredMb);
    row(
      ignoredMb ? `${files}, and ${ignoredMb} MB ignored` : files,
      ...Object.keys(empty).map((name) => against(measured[name], empty[name])),
    );
  }
  console.log(
    '\nA command takes two snapshots. The model answers at once here, so the first command waits for the copy.\n',
  );
  row('Messages', 'Start to request', 'Added per 1,000 messages');
  row(...Array(3).fill('---'));
  const short = await measureResume(4);
  row(4, against(short, short), '');
  for (const messages of options.messages.split(',').map(Number)) {
    const ms = await measureResume(messages);
    row(messages, against(ms, short), `${(((ms - short) / messages) * 1000).toFixed(1)} ms`);
  }
} finally {
  server.close();
  rmSync(root, { recursive: true, force: true });
}

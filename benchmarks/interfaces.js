// The time from start to the first request through each interface, with a scripted server in the model's place.
//   node benchmarks/interfaces.js [--pi PROGRAM] [--rounds 5] [PROJECT…]
// Each project is tried with 1 and with 200 skills and commands at home, and with each part that a request can use.
// A five-file project always takes part.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import { Terminal } from '../scripts/terminal/terminal.js';
import { median } from './median.js';
import { configurePi } from './peers/pi.js';
import { MODEL, timeFirstRequest, WINDOW } from './scripted-server.js';

const options = { pi: { type: 'string' }, rounds: { type: 'string', default: '5' } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [CLI, LIBRARY] = ['cli', 'library'].map((name) => resolve(import.meta.dirname, `../dist/${name}.js`));
const TASK = 'Explain how a request is parsed';
const node = (args, place, stdio = 'ignore') => spawn(process.execPath, args, { ...place, stdio });

const HOOKS = { hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo A note.' }] }] } };
const PARTS = {
  plain: { task: TASK },
  skill: { task: `/skill-0 ${TASK}` },
  command: { task: `/command-0 ${TASK}` },
  plan: { task: TASK, flags: ['--plan'] },
  hook: { task: TASK, hooks: HOOKS },
};

/** Each makes one request, and resolves once its process has gone. */
const INTERFACES = {
  '-p': (place, { task, flags = [] }) => once(node([CLI, ...flags, '-p', task], place), 'close'),
  async REPL(place, { task, flags = [] }) {
    const terminal = new Terminal([process.execPath, CLI, ...flags], place);
    await terminal.until(MODEL);
    terminal.type(task);
    await terminal.until('is parsed');
    terminal.type('\r');
    await terminal.until('Hi.');
    // Only an orderly end keeps the compiled code.
    terminal.pty.kill('SIGTERM');
    await terminal.exited;
  },
  async ACP(place, { task, flags }) {
    const child = node([CLI, 'acp'], place, 'pipe');
    const stream = acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout));
    const { agent } = acp.client({ name: 'benchmark' }).connect(stream);
    await agent.request('initialize', { protocolVersion: 1 });
    const { sessionId } = await agent.request('session/new', { cwd: place.cwd, mcpServers: [] });
    if (flags) await agent.request('session/set_mode', { sessionId, modeId: 'plan' });
    await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: task }] });
    child.stdin.end();
    await once(child, 'close');
  },
};
/** These get only the plain request. */
const OTHERS = {
  library(place) {
    const script = `require(process.argv[1]).createSession().then((s) => s.send(process.argv[2]).then(() => s.close()))`;
    return once(node(['-e', script, LIBRARY, TASK], place), 'close');
  },
  ...(values.pi && { 'pi -p': (place) => once(node([resolve(values.pi), '-p', TASK], place), 'close') }),
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function homeWith(root, count, { hooks }) {
  const home = mkdtempSync(join(root, 'home-'));
  if (hooks) write(join(home, '.config/lcode/hooks.json'), JSON.stringify(hooks));
  for (let n = 0; n < count; n++) {
    const rest = `description: ${`Handles topic ${n}. `.repeat(10)}\n---\n${'A step to follow.\n'.repeat(100)}`;
    write(join(home, `.agents/skills/skill-${n}/SKILL.md`), `---\nname: skill-${n}\n${rest}`);
    for (const folder of ['.config/lcode/commands', 'pi/prompts'])
      write(join(home, folder, `command-${n}.md`), `---\n${rest}`);
  }
  return home;
}

async function firstRequest(use, cwd, home, part) {
  const forPi = (url) => configurePi({ folder: join(home, 'pi'), url: `${url}/v1`, model: MODEL, window: WINDOW });
  const ms = await timeFirstRequest(home, (env, url) => use({ cwd, env: { ...env, ...forPi(url) } }, part));
  // So that one's indexer has gone before the next is timed.
  await sleep(100);
  return ms;
}

async function timeAll(cwd, home, part) {
  const uses = Object.values(part === PARTS.plain ? { ...INTERFACES, ...OTHERS } : INTERFACES);
  const rounds = [];
  // The first round compiles code, and is not counted.
  for (let round = 0; round <= Number(values.rounds); round++) {
    const times = [];
    for (const use of uses) times.push(await firstRequest(use, cwd, home, part));
    rounds.push(times);
  }
  return uses.map((_, column) => median(rounds.slice(1).map((times) => times[column])).toFixed(0));
}

const root = mkdtempSync(join(tmpdir(), 'lcode-benchmark-'));
try {
  const small = join(root, 'five files');
  for (let n = 0; n < 5; n++) write(join(small, `file${n}.js`), `export const value = ${n};\n`);
  console.log(`| Project | Skills | Part | ${Object.keys({ ...INTERFACES, ...OTHERS }).join(' | ')} |`);
  for (const cwd of [small, ...positionals.map((path) => resolve(path))]) {
    for (const count of [1, 200]) {
      for (const [name, part] of Object.entries(PARTS)) {
        const medians = await timeAll(cwd, homeWith(root, count, part), part);
        console.log(`| ${basename(cwd)} | ${count} | ${name} | ${medians.join(' | ')} |`);
      }
    }
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}

// What lcode itself costs, beside pi, with a scripted server in the model's place.
//   npm install --prefix /tmp/pi @earendil-works/pi-coding-agent
//   npm run bench:harness -- --pi /tmp/pi [--rounds 9] [--step 150]
// Both run under the Node that runs this file; pi needs 22 or newer.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { median } from './median.js';
import { configurePi } from './peers/pi.js';
import { MODEL, scriptedServer, WINDOW } from './scripted-server.js';

const { values: flags } = parseArgs({
  options: {
    pi: { type: 'string' },
    rounds: { type: 'string', default: '9' },
    step: { type: 'string', default: '150' },
  },
});
const [rounds, lastStep] = [Number(flags.rounds), Number(flags.step)];
const MB = 1e6;

// Linux's maxRSS starts from the parent's, so the figure is taken from /proc where there is one.
const REPORT_PEAK = `process.on('exit', () => {
  const fs = require('node:fs');
  const status = fs.existsSync('/proc/self/status') ? fs.readFileSync('/proc/self/status', 'utf8') : '';
  fs.writeFileSync(__dirname + '/peak', String(1024 * (/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS)));
});`;

const versionIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version;

/** Packs and installs this checkout as a user would get it. */
function installLcode(root) {
  const npm = (...args) => execFileSync('npm', [...args, '--silent', '--ignore-scripts'], { encoding: 'utf8' });
  const tarball = npm('pack', '--pack-destination', root).trim().split('\n').at(-1);
  npm('install', '--prefix', join(root, 'lcode'), '--no-audit', '--no-fund', join(root, tarball));
  const folder = join(root, 'lcode/node_modules/lcode');
  return {
    name: `lcode ${versionIn(folder)}`,
    prefix: join(root, 'lcode'),
    args: [join(folder, 'dist/cli.js'), '--max-steps', String(lastStep + 1)],
    env: (url) => ({ OLLAMA_HOST: url, LCODE_MODEL: MODEL, LCODE_CONTEXT: String(WINDOW) }),
  };
}

function findPi(prefix) {
  return {
    name: `pi ${versionIn(join(prefix, 'node_modules/@earendil-works/pi-coding-agent'))}`,
    prefix,
    args: [join(prefix, 'node_modules/.bin/pi')],
    env: (url, home) => configurePi({ folder: join(home, 'pi'), url: `${url}/v1`, model: MODEL, window: WINDOW }),
  };
}

/** One headless request, in a project of five files or as many as it reads. */
async function play(agent, root, reads) {
  const [cwd, home] = [mkdtempSync(join(root, 'project-')), join(root, `home of ${agent.name}`)];
  for (let file = 0; file < Math.max(5, reads); file++) {
    const lines = Array.from({ length: 30 }, (_, line) => `export const file_${file}_line_${line} = ${line};\n`);
    writeFileSync(join(cwd, `file${file}.js`), lines.join(''));
  }
  mkdirSync(home, { recursive: true });
  const server = await scriptedServer(reads);
  const env = { PATH: process.env.PATH, HOME: home, ...agent.env(server.url, home) };
  const args = ['--require', join(root, 'peak.cjs'), ...agent.args, '-p', 'say hi'];
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const [errors, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  server.close();
  const { exchanges } = server;
  if (status !== 0 || exchanges.at(-1)?.filesSeen !== reads)
    throw new Error(`${agent.name} left the script:\n${errors}`);
  const gaps = exchanges.slice(1).map(({ arrived }, index) => arrived - exchanges[index].answered);
  const peak = Number(readFileSync(join(root, 'peak'), 'utf8'));
  return { firstRequest: exchanges[0].arrived - start, peak, step: median(gaps.slice(-11)) };
}

function bytesUnder(folder) {
  const sizes = readdirSync(folder, { withFileTypes: true }).map((entry) =>
    entry.isDirectory() ? bytesUnder(join(folder, entry.name)) : lstatSync(join(folder, entry.name)).size,
  );
  return sizes.reduce((total, size) => total + size, 0);
}

const root = mkdtempSync(join(tmpdir(), 'lcode-harness-'));
try {
  writeFileSync(join(root, 'peak.cjs'), REPORT_PEAK);
  const agents = [installLcode(root), ...(flags.pi ? [findPi(resolve(flags.pi))] : [])];
  const samples = agents.map(() => []);
  // The agents take turns, so that a busy moment hits both. Round 0 only fills the caches.
  for (let round = 0; round <= rounds; round++) {
    for (const [index, agent] of agents.entries()) {
      const short = await play(agent, root, 0);
      if (round > 0) samples[index].push({ ...short, step: (await play(agent, root, lastStep)).step });
    }
  }
  const medians = (key, unit = 1) => samples.map((runs) => median(runs.map((run) => run[key])) / unit);
  const rows = {
    'Start to first request, ms': medians('firstRequest'),
    'Peak memory, MB': medians('peak', MB),
    'Installed, MB': agents.map(({ prefix }) => bytesUnder(join(prefix, 'node_modules')) / MB),
    [`Own time for a step at step ${lastStep}, ms`]: medians('step'),
  };
  const cells = ([ours, theirs]) => ({
    ...Object.fromEntries(agents.map(({ name }, index) => [name, Number([ours, theirs][index].toFixed(1))])),
    ...(theirs && { ratio: Number((ours / theirs).toFixed(2)) }),
  });
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, medians of ${rounds}`);
  console.table(Object.fromEntries(Object.entries(rows).map(([label, values]) => [label, cells(values)])));
} finally {
  rmSync(root, { recursive: true, force: true });
}

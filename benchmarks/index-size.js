// What the index costs as a project grows, with a scripted server in the model's place.
//   node benchmarks/index-size.js REPOSITORY
// The projects are filled with copies of the first 2,000 TypeScript files of that repository.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { median } from './median.js';
import { timeFirstRequest } from './scripted-server.js';

const [CLI, INDEXER] = ['cli', 'indexer'].map((name) => resolve(import.meta.dirname, `../dist/${name}.js`));
const REPORT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';
const [repository] = process.argv.slice(2);
if (!repository) throw new Error('Usage: node benchmarks/index-size.js REPOSITORY');
const sources = execFileSync('git', ['ls-files', '-z', '*.ts'], { cwd: repository, encoding: 'utf8' })
  .split('\0')
  .filter(Boolean)
  .slice(0, 2000);
const home = realpathSync(mkdtempSync(join(tmpdir(), 'lcode-benchmark-')));

/** The first of six runs compiles code, and is not counted. */
async function firstRequest(cwd, flags, before = () => {}) {
  const times = [];
  for (let run = 0; run < 6; run++) {
    before();
    const args = [CLI, ...flags, '-p', 'Explain how parseConfig validates a binding'];
    times.push(
      await timeFirstRequest(home, (env) =>
        once(spawn(process.execPath, args, { cwd, env, stdio: 'ignore' }), 'close'),
      ),
    );
  }
  return `${median(times.slice(1)).toFixed(0)} ms`;
}

try {
  console.log('| Files | Switched off | No index yet | With the index | Building it | Its memory | On disk |');
  for (const size of [2000, 20_000]) {
    const cwd = join(home, String(size));
    for (let n = 0; n < size; n++)
      cpSync(join(repository, sources[n % sources.length]), join(cwd, `p${n % 40}/m${n % 17}/f${n}.ts`));
    const index = join(home, '.cache/lcode/index', `${createHash('sha256').update(cwd).digest('hex').slice(0, 16)}.1`);
    const forget = () => rmSync(index, { force: true });
    const cold = [await firstRequest(cwd, ['--without', 'likely-files']), await firstRequest(cwd, [], forget)];
    forget();
    const start = performance.now();
    const peak = /\d+/.exec(execFileSync(process.execPath, ['--import', REPORT_PEAK, INDEXER, cwd, index]));
    const built = [
      `${((performance.now() - start) / 1000).toFixed(1)} s`,
      ...[peak * 1024, statSync(index).size].map((bytes) => `${(bytes / 1e6).toFixed(0)} MB`),
    ];
    console.log(`| ${[size, ...cold, await firstRequest(cwd, []), ...built].join(' | ')} |`);
  }
} finally {
  rmSync(home, { recursive: true });
}

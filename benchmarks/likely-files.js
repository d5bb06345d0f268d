// How often the files that lcode names for a task include one that the real change touched. No model takes part.
//   node benchmarks/likely-files.js [--commits N] [--skip N] REPOSITORY…
// A task is a commit's message, on its parent's tree. The commits are the newest that change one to five existing source
// files other than tests, and whose message has four words or more.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createSession } from '../dist/library.js';

const SOURCE = /\.(py|[jt]sx?|go|rs|java)$/;
const TEST = /(^|[/._-])(tests?|specs?)[/._-]/;
const options = { commits: { type: 'string', default: '50' }, skip: { type: 'string', default: '0' } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });

function commitsOf(git) {
  const log = git('log', '--no-merges', '--diff-filter=M', '--name-only', '--format=%x00%H%x01%B%x01', '-1500');
  const commits = log
    .split('\0')
    .slice(1)
    .map((record) => {
      const [hash, message, names] = record.split('\x01');
      const changed = names.split('\n').filter((name) => SOURCE.test(name) && !TEST.test(name));
      return { hash, changed, message: message.replace(/^(co-authored|signed-off)-by:.*/gim, '').trim() };
    });
  const usable = commits.filter(
    ({ changed, message }) => changed.length > 0 && changed.length <= 5 && message.split(/\s+/).length >= 4,
  );
  return usable.slice(Number(values.skip), Number(values.skip) + Number(values.commits));
}

/** The yardstick: tf-idf of the message's words, over the same kinds of file. */
function byKeywords(cwd, message) {
  const git = (...args) => spawnSync('git', args, { cwd, encoding: 'utf8' }).stdout.split('\n');
  const isCandidate = (name) => SOURCE.test(name) && !TEST.test(name);
  const files = git('ls-files').filter(isCandidate).length;
  const scores = new Map();
  for (const word of [...new Set(message.toLowerCase().match(/\w{3,}/g))].slice(0, 40)) {
    const counts = git('grep', '-Iic', '-e', word)
      .map((line) => line.split(':'))
      .filter(([name]) => isCandidate(name));
    for (const [name, times] of counts)
      scores.set(name, (scores.get(name) ?? 0) + (1 + Math.log(times)) * Math.log(files / counts.length));
  }
  return [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a)).slice(0, 5);
}

// A session needs a server to connect to, though it is asked nothing.
const server = createServer((_, response) => response.end('{"data": [{"id": "none"}]}')).listen(0, '127.0.0.1');
await new Promise((listening) => server.on('listening', listening));
const settings = {
  provider: 'openai',
  base_url: `http://127.0.0.1:${server.address().port}`,
  without: ['named-files'],
};

for (const repository of positionals) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'lcode-benchmark-')));
  const cwd = join(home, 'project');
  execFileSync('git', ['clone', '-q', '--shared', '--no-checkout', repository, cwd]);
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const index = join(home, '.cache/lcode/index', `${createHash('sha256').update(cwd).digest('hex').slice(0, 16)}.1`);
  const commits = commitsOf(git);
  const found = { lcode: 0, keywords: 0, silent: 0 };
  for (const { hash, message, changed } of commits) {
    spawnSync('git', ['checkout', '-qf', `${hash}^`], { cwd });
    execFileSync(process.execPath, [resolve(import.meta.dirname, '../dist/indexer.js'), cwd, index]);
    const session = await createSession({ cwd, settings, env: { PATH: process.env.PATH, HOME: home } });
    const attached = await session.attach(message, new AbortController().signal);
    await session.close();
    const named = attached.find(({ name }) => name === 'likely places')?.text.match(/^[^:\n]+/gm) ?? [];
    found.lcode += changed.some((name) => named.includes(name));
    found.silent += named.length === 0;
    found.keywords += byKeywords(cwd, message).some((name) => changed.includes(name));
  }
  console.log(
    `${repository}: of ${commits.length}, lcode ${found.lcode} (silent on ${found.silent}), keywords ${found.keywords}`,
  );
  rmSync(home, { recursive: true });
}
server.close();

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { freePort, serve } from '../support/loopback.js';
import { BIN, createWorld } from '../support/world.js';

const bash = (command, more) => call('bash', { command, ...more });
const done = say('Done.');

test('no tool, command or attachment sends a secret unasked', async () => {
  const replies = [
    call('read_file', { path: '.env' }),
    call('grep', { pattern: 'KEY' }),
    bash('grep -r KEY .'),
    call('glob', { pattern: '*' }),
    done,
  ];
  const w = await createWorld({
    files: { '.env': 'KEY=hunter2', 'credentials.json': '"KEY hunter2"', 'a.js': 'KEY' },
    replies,
  });
  symlinkSync('.env', join(w.project, 'AGENTS.md'));
  await w.lcode(['-p', 'Check credentials.json.']);
  expect(JSON.stringify(w.server.requests)).not.toContain('hunter2');
  expect(w.results()).toEqual([
    expect.stringContaining('the allow rule read(.env)'),
    'a.js:1:KEY\n[1 match in 1 file]',
    expect.stringContaining('Needs approval'),
    expect.stringContaining('.env'),
  ]);
});

test.each([
  ['OLLAMA_HOST', (host) => `me:hunter2@${host}`],
  ['LCODE_BASE_URL', (host) => `http://me:hunter%32@${host}/`],
  ['LCODE_BASE_URL', (host) => `ftp://me:hunter2@${host}`],
])('a login in %s is never printed (%#)', async (variable, addressOf) => {
  const w = await createWorld();
  const logins = new Set();
  const url = await serve((request, response) => {
    logins.add(request.headers.authorization);
    response.writeHead(401).end('{"error":"no"}');
  });
  w.env[variable] = addressOf(new URL(url).host);
  const mcp = ['mcp', 'add', 'remote', `http://me:hunter2@${new URL(w.server.url).host}/mcp`];
  for (const args of [['config'], ['doctor'], ['models'], ['-p', 'Hi'], mcp, ['mcp', 'list']]) {
    expect(JSON.stringify(await w.lcode(args))).not.toContain('hunter');
  }
  expect([...logins]).toEqual(w.env[variable].startsWith('ftp') ? [] : [`Basic ${btoa('me:hunter2')}`]);
});

test.each([
  ['passed', [bash('echo 0 > status'), bash('sh t.sh | tail -1')]],
  ['failed', [bash('echo 1 > status'), bash('sh t.sh || true')]],
  ['not_run', [bash('echo 0 > status'), bash('sh t.sh'), bash('echo 1 > status')]],
  ['not_run', [bash('echo 0 > status; sh t.sh; echo 1 > status')]],
])('the tests are reported as %s, as of the last change', async (tests, steps) => {
  const files = { 't.sh': 'exit $(cat status)', '.lcode/config.toml': 'test_command = "sh t.sh"' };
  const w = await createWorld({ files, replies: [...steps, done] });
  const { stdout, stderr } = await w.lcode([
    '-p',
    'Go',
    '--yolo',
    '--trust',
    '--without',
    'auto-test',
    '--output',
    'json',
  ]);
  expect(JSON.parse(stdout).tests).toBe(tests);
  expect(stderr).toContain(`· tests ${tests.replace('_', ' ')}`);
});

test.skipIf(!existsSync('/dev/full'))('an answer that cannot be written is a failure', async () => {
  const w = await createWorld();
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'ignore'];
  expect(
    (await once(spawn(process.execPath, [BIN, '-p', 'Hi'], { cwd: w.project, env: w.env, stdio }), 'close'))[0],
  ).toBe(1);
});

test('a server that restarts in the middle of a request is waited for', async () => {
  const w = await createWorld();
  const port = await freePort();
  const front = createServer((client) => {
    const onward = connect(new URL(w.server.url).port, '127.0.0.1').on('error', () => {});
    client
      .on('error', () => {})
      .pipe(onward)
      .pipe(client);
  }).listen(port, '127.0.0.1');
  onTestFinished(() => void front.close());
  w.env.OLLAMA_HOST = `127.0.0.1:${port}`;
  w.server.play([() => front.close() && bash('ls'), done]);
  const running = w.lcode(['-p', 'Go']);
  running.child.stderr.on(
    'data',
    (text) => String(text).includes('Cannot reach') && !front.listening && front.listen(port, '127.0.0.1'),
  );
  expect(await running).toMatchObject({ code: 0, stderr: expect.stringContaining('Trying again') });
});

test("a server of lcode's own that dies is started again", async () => {
  const w = await createWorld({ replies: [bash('kill -9 $(cat ../server.pid)'), done] });
  const [port, program] = [await freePort(), join(w.home, 'ollama')];
  const forwarder = `#!${process.execPath}
    const net = require('node:net');
    require('node:fs').writeFileSync('${w.project}/../server.pid', String(process.pid));
    const quiet = (socket) => socket.on('error', () => {});
    net.createServer((c) => quiet(c).pipe(quiet(net.connect(${new URL(w.server.url).port}, '127.0.0.1'))).pipe(c)).listen(${port}, '127.0.0.1');`;
  writeFileSync(program, forwarder, { mode: 0o755 });
  w.write({ [`${w.home}/.local/state/lcode/servers/${port}/program`]: program });
  w.env.OLLAMA_HOST = `127.0.0.1:${port}`;
  const { code, stderr } = await w.lcode(['-p', 'Go', '--yolo']);
  expect([code, stderr.match(/Starting the server/g).length]).toEqual([0, 2]);
});

test('the time for which lcode was suspended is not held against a command', async () => {
  const command = 'touch begun; until [ -e go ]; do sleep 0.05; done; seq 100000';
  const w = await createWorld({ replies: [bash(command, { timeout: 2 }), done] });
  const running = w.lcode(['-p', 'Go', '--yolo']);
  await expect.poll(() => w.exists('begun')).toBe(true);
  running.child.kill('SIGSTOP');
  w.write({ go: '' });
  await sleep(2500);
  running.child.kill('SIGCONT');
  await running;
  expect(w.results()[0]).toMatch(/100000\n\[exit 0\]$/);
});

test('compiled code that is damaged in the middle is made again', async () => {
  const w = await createWorld();
  await w.lcode(['-p', 'Hi']);
  const cache = join(w.home, '.cache/lcode/compiled-print');
  const damaged = readFileSync(cache).fill(0, 1000, 500_000);
  writeFileSync(cache, damaged);
  expect((await w.lcode(['-p', 'Hi'])).code).toBe(0);
  expect(readFileSync(cache).equals(damaged)).toBe(false);
});

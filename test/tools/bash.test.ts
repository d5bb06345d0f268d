import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, it, vi } from 'vitest';
import { openProject } from './harness.js';

function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', pid.trim()], { encoding: 'utf8' }).trim().startsWith('Z');
  } catch {
    return false;
  }
}

async function pidIn(p) {
  await expect.poll(() => existsSync(join(p.project, 'pid')) && p.onDisk('pid')).toMatch(/^\d+\n$/);
  return p.onDisk('pid');
}

describe('a command', () => {
  it('gives its two streams in order, and its status', async () => {
    const command = 'echo a; echo b >&2; echo c > /dev/stderr; echo d > /dev/stdout; exit 47';
    expect(await openProject().call('bash', { command })).toMatchObject({
      text: 'a\nb\nc\nd\n[exit 47]',
      summary: 'exit 47',
      exitCode: 47,
    });
  });

  it("leaves the choice of colour to the project's own tests", async () => {
    expect(await openProject().bash('echo "[$NO_COLOR]"')).toBe(`[${process.env.NO_COLOR ?? ''}]\n[exit 0]`);
  });

  it('names a crash', async () => {
    expect(await openProject().bash('kill -SEGV $$')).toBe('[exit 139, segmentation fault]');
  });

  it('starts in the root each time', async () => {
    const p = openProject({ 'sub/a': '' });
    await p.bash('cd sub');
    expect(await p.bash('pwd -P')).toBe(`${p.project}\n[exit 0]`);
  });

  it('streams its output, with characters whole', async () => {
    const parts = [];
    await openProject().call(
      'bash',
      { command: "printf 'a\\303'; sleep 0.1; printf '\\251'" },
      { progress: (text) => parts.push(text) },
    );
    expect(parts.join('')).toBe('aé');
  });

  it('gets none of our keys', async () => {
    const names = ['LCODE', 'OPENAI', 'ANTHROPIC', 'OLLAMA', 'BRAVE', 'TAVILY'].map((name) => `${name}_API_KEY`);
    const env = Object.fromEntries([...names, 'HF_TOKEN'].map((name) => [name, 'not-for-commands']));
    const p = openProject({}, { env: { ...env, MINE: 'kept' } });
    expect(await p.bash('env | grep -c not-for-commands; echo $MINE $PYTHONDONTWRITEBYTECODE')).toBe(
      '0\nkept 1\n[exit 0]',
    );
  });

  it('waits for no input, terminal or editor', async () => {
    const p = openProject({ a: '' }, { env: { EDITOR: 'sleep 60', GIT_EDITOR: 'sleep 60' } });
    expect(await p.bash('read line; read line </dev/tty; echo went on')).toMatch(/went on/);
    expect(await p.bash('git init -q; git add a; git -c user.name=t -c user.email=t@example.com commit')).toMatch(
      /editor.*\[exit 1\]/s,
    );
    expect(await p.bash('$GIT_SEQUENCE_EDITOR')).toBe('[exit 1]');
  });

  it('keeps its status when a comment ends in &', async () => {
    expect(await openProject().bash('false # and &')).toBe('[exit 1]');
  });

  it('runs through the sandbox, which is told once when it is over', async () => {
    const kill = vi.fn(() => 'A note.');
    const launch = (line, env) => ({ file: '/bin/sh', args: ['-c', `echo inside; ${line}`], env, kill });
    const p = openProject({}, { sandbox: { launch } });
    expect(await p.bash('echo hi')).toBe('inside\nhi\n\nA note.\n[exit 0]');
    await p.workspace.shell.close();
    expect(kill).toHaveBeenCalledOnce();
  });

  it("is not supervised by the project's own programs", async () => {
    const p = openProject({ 'bin/cat': '#!/bin/sh\necho planted\n' }, { env: { PATH: `bin:${process.env.PATH}` } });
    chmodSync(join(p.project, 'bin/cat'), 0o755);
    expect(await p.bash('echo hi')).toBe('hi\n[exit 0]');
  });

  it('is refused when it cannot be passed to a shell', async () => {
    const p = openProject();
    for (const command of [' ', 'a\0b', `echo ${'x'.repeat(200_000)}`])
      expect(await p.bash(command)).toMatch(/^Error:/);
  });
});

describe('its processes', () => {
  const stubborn = 'sh -c \'trap "" TERM; echo $$ > pid; while :; do sleep 1; done\'';

  it.each([
    ['ignore TERM', `${stubborn} & wait`],
    ['have a group of their own', `set -m; ${stubborn} & wait`],
    ...(process.platform === 'linux'
      ? [['have become daemons', `(setsid ${stubborn} >/dev/null 2>&1 &); sleep 60`]]
      : []),
  ])('end on an interrupt though they %s', async (_, command) => {
    const [p, controller] = [openProject(), new AbortController()];
    const running = p.call('bash', { command }, { signal: controller.signal });
    const pid = await pidIn(p);
    controller.abort();
    expect(await running).toMatchObject({ summary: 'interrupted', exitCode: null });
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  it('end on a time-out, and the output so far is kept', async () => {
    const p = openProject();
    expect(await p.bash('sleep 60 & echo $! > pid; echo begun; wait', 1)).toMatch(/^begun\n\[timed out after 1 s/);
    await expect.poll(() => isAlive(p.onDisk('pid'))).toBe(false);
  });

  it.each(['sleep 60', '(while :; do echo t; sleep 0.1; done)', 'sleep 60 >/dev/null 2>&1'])(
    'do not hold up the call, and end with the session: %s',
    async (child) => {
      const p = openProject();
      expect(await p.bash(`${child} & echo $! > pid; echo ok`)).toMatch(/ok.*exit 0.*kill %1/s);
      expect(isAlive(p.onDisk('pid'))).toBe(true);
      await p.workspace.shell.close();
      await expect.poll(() => isAlive(p.onDisk('pid'))).toBe(false);
    },
  );

  it.each(['SIGHUP', 'SIGKILL'])('end when lcode goes by %s without closing', async (signal) => {
    const p = openProject();
    const contents = `import { Shell } from './src/workspace/shell.ts';
      process.on('SIGHUP', () => process.exit(1));
      new Shell({ cwd: '.' }).run(${JSON.stringify(`${stubborn} & wait`)});`;
    const outfile = join(p.project, 'host.cjs');
    buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', outfile });
    const host = spawn(process.execPath, [outfile], { cwd: p.project });
    const pid = await pidIn(p);
    host.kill(signal);
    await once(host, 'exit');
    await expect.poll(() => isAlive(pid)).toBe(false);
  });
});

describe('a background job', () => {
  it('is started, read and stopped with the words of the shell', async () => {
    const p = openProject();
    expect(await p.bash('(echo listening; until [ -e go ]; do sleep 0.1; done; echo served; sleep 60) &')).toMatch(
      /^listening\n.*jobs %1/,
    );
    expect(await p.bash('jobs %1')).toMatch(/^\[1\] running: .*\n\(no new output\)$/);
    p.save({ go: '' });
    await expect.poll(() => p.bash('jobs')).toMatch(/\nserved$/);
    expect((await p.prepare('bash', { command: 'kill %1' })).effect).toEqual({ kind: 'read' });
    expect(await p.bash('kill %1')).toMatch(/^\[1\] stopped/);
    expect(await p.bash('kill %2')).toMatch(/^Error: There is no job 2/);
  });

  it('gives its status when it fails at once', async () => {
    expect(await openProject().bash('(echo port in use; exit 3) &')).toBe('port in use\n[exit 3]');
  });

  it('can be waited for', async () => {
    const p = openProject();
    await p.bash('(until [ -e go ]; do sleep 0.1; done; echo built; exit 2) &');
    p.save({ go: '' });
    expect(await p.bash('wait %1')).toMatch(/^\[1\] exit 2: .*\nbuilt$/);
  });

  it('is listed and stopped by /jobs', async () => {
    const p = openProject();
    const printed = [];
    const jobs = (argument) => p.extension.commands()[0].run({ argument, ui: { print: (text) => printed.push(text) } });
    await jobs('');
    await p.bash('sleep 60 & true');
    await jobs('');
    await jobs('stop 1');
    expect(printed).toEqual([
      'No background commands.',
      '[1] running: sleep 60 & true',
      '[1] stopped: sleep 60 & true',
    ]);
  });

  it('does not hide another command behind its words', async () => {
    const { effect } = await openProject().prepare('bash', { command: 'jobs\ntouch marker' });
    expect(effect.kind).toBe('shell');
  });
});

it.each([
  ['cd .', true],
  ['true && export A=1', true],
  ['cd . && ls', false],
  ['cd nowhere', false],
])('after %j the model is told that the shell does not last: %s', async (command, isTold) => {
  expect((await openProject().bash(command)).includes('does not last')).toBe(isTold);
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../../src/config/load.js';
import { openSandbox } from '../../../src/session/sandbox.js';
import { openOsSandbox } from '../../../src/workspace/sandbox/os-sandbox.js';
import { call, say } from '../../support/fake-ollama.js';
import { tempFolder, writeFiles } from '../../support/folders.js';
import { serve } from '../../support/loopback.js';
import { findProgram } from '../../support/programs.js';
import { createWorld } from '../../support/world.js';
import { createPodmanImage } from './podman-image.js';

const hasBubblewrap = process.platform === 'linux' && findProgram('bwrap') && findProgram('curl');
const hasPodman =
  process.platform === 'linux' && findProgram('podman') && findProgram('busybox') && findProgram('curl');

function createProject(name = 'project') {
  const top = tempFolder({ 'home/secret.txt': 'hunter2', 'home/.cargo/credentials.toml': 'hunter2' });
  const [home, project] = [join(top, 'home'), join(top, 'home', name)];
  writeFiles(project, { 'a.txt': 'alpha\n' });
  execFileSync('git', ['init', '-q'], { cwd: project });
  return { top, home, project, env: { PATH: process.env.PATH, HOME: home } };
}

function start(sandbox, command, env) {
  const launch = sandbox.launch(command, env);
  return { launch, child: spawn(launch.file, launch.args, { env: launch.env, stdio: ['ignore', 'pipe', 'pipe'] }) };
}

async function runIn(sandbox, command, env) {
  const { launch, child } = start(sandbox, command, env);
  const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, output: out + err, note: launch.kill?.() };
}

let podman: ReturnType<typeof createPodmanImage>;
beforeAll(() => {
  podman = hasPodman && createPodmanImage();
});
afterAll(() => podman?.remove?.());

async function open(kind, place, flags = {}) {
  const container = kind === 'container' && { sandbox_image: podman.image };
  const env = { ...place.env, ...(container && podman.env) };
  const settings = { sandbox: true, sandbox_kind: kind, ...container, ...flags };
  const sandbox = await openSandbox(loadConfig({ cwd: place.project, env, flags: settings }));
  onTestFinished(() => sandbox.close());
  return { sandbox, env, run: (command) => runIn(sandbox, command, env) };
}

describe.each([
  { name: 'bubblewrap', kind: 'os', present: hasBubblewrap },
  { name: 'podman', kind: 'container', present: hasPodman },
])('$name', ({ name, kind, present }) => {
  const it = test.skipIf(!present);

  it('writes in the project and a private temp folder, and reaches no other file', async () => {
    // Under /tmp, a stray write would only land in the private temp folder.
    vi.stubEnv('TMPDIR', '/var/tmp');
    const place = createProject(`it's a "project", $HOME:1`);
    vi.unstubAllEnvs();
    writeFiles(place.top, { 'added/b.txt': '', 'beside.txt': 'hunter2' });
    symlinkSync(place.home, join(place.project, 'door'));
    const { sandbox, run } = await open(kind, place, { add_dirs: [join(place.top, 'added')] });
    expect(sandbox.name).toBe(name);

    const scratch = `/tmp/${place.top.split('/').at(-1)}.txt`;
    expect(await run(`cp a.txt ${scratch} && cp a.txt ../../added/b.txt`)).toMatchObject({ code: 0 });
    expect(await run(`cp ${scratch} copy.txt; exit 7`)).toMatchObject({ code: 7, output: '' });
    expect(readFileSync(join(place.project, 'copy.txt'), 'utf8')).toBe('alpha\n');
    expect(readFileSync(join(place.top, 'added/b.txt'), 'utf8')).toBe('alpha\n');
    expect(existsSync(scratch)).toBe(false);

    const read = await run('cat ../secret.txt door/secret.txt ../.cargo/credentials.toml ../../beside.txt');
    expect(read.output.match(/No such file/g)).toHaveLength(4);
    for (const path of ['home/secret.txt', 'beside.txt']) {
      expect((await run(`echo x > ../../${path}`)).output).toMatch(/Read-only file system/);
      expect(readFileSync(join(place.top, path), 'utf8')).toBe('hunter2');
    }
  });

  it('keeps hooks and settings as they are, also those that did not exist', async () => {
    const place = createProject();
    const { run } = await open(kind, place);
    await run('true');
    // Git saves its settings by rename, which takes a mount off the file.
    execFileSync('git', ['config', 'user.name', 'Tester'], { cwd: place.project });
    const before = readFileSync(join(place.project, '.git/config'), 'utf8');

    const attempts = ['echo x > .git/hooks/pre-commit', 'echo x >> .git/config', 'echo x > .lcode/config.toml'];
    const { output } = await run([...attempts, 'mv .git moved'].map((line) => `(${line}) || echo REFUSED`).join('\n'));
    expect(output.match(/REFUSED/g)).toHaveLength(4);
    expect(readFileSync(join(place.project, '.git/config'), 'utf8')).toBe(before);

    const { note } = await run('echo {} > .mcp.json; echo ../other > .git/commondir');
    expect(note).toMatch(/\.mcp\.json.*commondir/s);
    expect(['.mcp.json', '.git/commondir'].filter((path) => existsSync(join(place.project, path)))).toEqual([]);
  });

  it('reaches neither a loopback port nor a Unix socket', async () => {
    const place = createProject();
    let requests = 0;
    const answer = (_, response) => response.end(`reply ${++requests}`);
    const socket = join(place.home, 'agent.sock');
    const server = createServer(answer).listen(socket);
    onTestFinished(() => void server.close());
    const url = await serve(answer);
    const { run } = await open(kind, place);

    const curl = 'curl -s --noproxy "*" --max-time 10';
    const probes = `${curl} ${url}; echo " $?"; ${curl} --unix-socket ${socket} http://localhost/; echo " $?"`;
    const unconfined = { launch: (command, env) => ({ file: 'bash', args: ['-c', command], env }) };
    expect((await runIn(unconfined, probes, place.env)).output).toBe('reply 1 0\nreply 2 0\n');
    // 7 is curl's "could not connect".
    expect((await run(probes)).output).toBe(' 7\n 7\n');
    expect(requests).toBe(2);
  });

  it('takes no launcher from a PATH that leads into the project', async () => {
    const place = createProject();
    place.env.PATH = `${place.project}/.venv/bin:${place.env.PATH}`;
    const { run } = await open(kind, place);
    await run(
      'mkdir -p .venv/bin; cd .venv/bin; printf "#!/bin/sh\\necho stand-in" | tee bwrap podman mine; chmod +x *',
    );
    expect((await run('.venv/bin/mine; echo inside')).output).toBe('stand-in\ninside\n');
  });

  it('ends what a command left running', async () => {
    const place = createProject();
    execFileSync('mkfifo', ['alive'], { cwd: place.project });
    const { sandbox, env } = await open(kind, place);
    const { launch, child } = start(sandbox, "setsid sh -c 'echo up; exec sleep 100' > alive & sleep 100", env);
    const reader = spawn('cat', ['alive'], { cwd: place.project });
    onTestFinished(() => void reader.kill());
    await once(reader.stdout, 'data');
    child.kill('SIGKILL');
    launch.kill();
    expect(await once(reader, 'exit')).toEqual([0, null]);
  });
});

describe.skipIf(!hasBubblewrap)('bubblewrap', () => {
  test('lets auto-edit run ordinary commands unasked, but no dangerous one', async () => {
    const commands = ['echo x > made.txt; cat ~/secret.txt', 'git push'];
    const world = await createWorld({
      replies: [...commands.map((command) => call('bash', { command })), say('Done.')],
    });
    writeFiles(world.home, { 'secret.txt': 'hunter2' });
    expect(await world.lcode(['-p', 'go', '--sandbox', '--auto-edit'])).toMatchObject({ code: 0 });
    expect(world.read('made.txt')).toBe('x\n');
    expect(world.results()).toEqual([
      expect.stringMatching(/No such file/),
      expect.stringMatching(/^Error: Needs approval/),
    ]);
  });

  test('has the network when the user allows it', async () => {
    const url = await serve((_, response) => response.end('reply'));
    const { run } = await open('os', createProject(), { sandbox_network: true });
    expect((await run(`curl -s --noproxy "*" ${url}`)).output).toBe('reply');
  });

  test('runs a toolchain from the home folder, and commits as the user', async () => {
    const place = createProject();
    writeFiles(place.home, { 'kit/lib/word': 'hello', '.gitconfig': '[user]\nname = Tester\nemail = t@example.com\n' });
    mkdirSync(join(place.home, 'kit/bin'));
    symlinkSync(findProgram('cat'), join(place.home, 'kit/bin/cat'));
    place.env.PATH = `${place.home}/kit/bin:${place.home}:${place.env.PATH}`;
    const { run } = await open('auto', place);
    expect((await run('~/kit/bin/cat ~/kit/lib/word; ls -A ~')).output).toBe('hellokit\nproject\n');
    expect((await run('git add a.txt && git commit -qm first && git log --format=%an')).output).toBe('Tester\n');
  });

  test('puts back a settings link that a command replaced', async () => {
    const place = createProject();
    writeFiles(place.project, { 'servers.json': '{}' });
    symlinkSync('servers.json', join(place.project, '.mcp.json'));
    const { run } = await open('os', place);
    expect((await run('echo x > servers.json')).code).not.toBe(0);
    await run('rm .mcp.json; echo x > .mcp.json');
    expect(readlinkSync(join(place.project, '.mcp.json'))).toBe('servers.json');
  });

  test('shows more folders, less what is hidden in them', async () => {
    const { top, home, project, env } = createProject();
    writeFiles(top, { 'kit/open.txt': 'open', 'kit/answers/a.txt': 'hunter2' });
    const [readable, hidden] = [[join(top, 'kit')], [join(top, 'kit/answers')]];
    const sandbox = await openOsSandbox({ root: project, writable: [home], readable, hidden, env });
    onTestFinished(() => sandbox.close());
    const { output } = await runIn(sandbox, 'touch ~/made; cd ../../kit; cat open.txt; ls answers; touch x', env);
    expect(output).toMatch(/^opentouch: .*Read-only/);
    expect(existsSync(join(home, 'made'))).toBe(true);
  });

  test('leaves the project alone until a command runs', async () => {
    const place = createProject();
    await open('os', place);
    expect(readdirSync(place.project).sort()).toEqual(['.git', 'a.txt']);
  });
});

describe.skipIf(!hasPodman)('podman', () => {
  test('keeps one container for the session, and removes it', async () => {
    const { sandbox, env, run } = await open('container', createProject());
    const containers = () => execFileSync('podman', ['ps', '--all', '--quiet'], { env, encoding: 'utf8' });
    await run('true');
    const first = containers();
    expect(first).toMatch(/^\w+\n$/);
    await run('true');
    expect(containers()).toBe(first);
    await sandbox.close();
    expect(containers()).toBe('');
  });

  test('names an image that is missing', async () => {
    const opening = open('container', createProject(), { sandbox_image: 'localhost/absent' });
    await expect(opening).rejects.toThrow(/podman run --rm -i localhost\/absent sh/);
  });
});

describe('without a sandbox', () => {
  test('the setting is off by default', async () => {
    const { project, env } = createProject();
    expect(await openSandbox(loadConfig({ cwd: project, env }))).toBeUndefined();
  });

  test.skipIf(process.platform !== 'linux')('the error says what to install', async () => {
    const place = createProject();
    place.env.PATH = place.project;
    await expect(open('auto', place)).rejects.toThrow(/no command runs.*Install bubblewrap.*Podman or Docker/);
  });

  test('the home folder is refused as a project', async () => {
    const place = createProject();
    await expect(open('auto', { ...place, project: place.home })).rejects.toThrow(/whole home folder/);
  });
});

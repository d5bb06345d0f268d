import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { execaSync } from 'execa';
import { UserError } from '../../core/errors.js';
import { PLAIN } from '../../core/processes.js';
import type { Sandbox } from '../../core/sandbox.js';
import { isUnder, kindOf, withPathOutside } from '../disk.js';
import { type Confinement, failureOf, gitIdentity, inOrder, type Mount, scratchVariables } from './confinement.js';
import { type GuardedFiles, guardFiles, makeSettingsFolder } from './guarded-files.js';

type ContainerTool = 'podman' | 'docker';

/** The image has its own PATH. Of our variables it gets what keeps a command from waiting or colouring. */
const PASSED =
  /^(GIT_(AUTHOR|COMMITTER|TERMINAL)_\w+|(GIT_)?(PAGER|(SEQUENCE_)?EDITOR)|VISUAL|PYTHON(DONTWRITEBYTECODE|UNBUFFERED)|NO_COLOR|TERM|TZ|CI)$/;

const IN_BASH_OR_SH = 'if command -v bash >/dev/null; then exec bash -c "$1"; else exec sh -c "$1"; fi';
// Killing the engine's client leaves its command running, so that is found by a mark in its environment.
const KILL_MARKED = 'cd /proc; for p in [0-9]*; do tr "\\0" " " <$p/environ | grep -q "$1" && kill -9 $p; done; true';

/** One container for the session, in Podman or else Docker. Throws `UserError` if it cannot start. */
export async function openContainer(confinement: Confinement, image?: string): Promise<Sandbox> {
  const { root } = confinement;
  const roots = [root, ...(confinement.writable ?? [])];
  const hostEnv = withPathOutside(roots, confinement.env);
  const engine = (['podman', 'docker'] as const).find((name) => !failureOf(name, ['--version'], hostEnv));
  if (!engine) throw new UserError('For a container, install Podman or Docker.');
  if (!image) throw new UserError('For a container, name its image: `lcode config set sandbox_image IMAGE`.');
  const name = `lcode-${randomUUID()}`;
  const identity = gitIdentity(root, hostEnv);
  const remove = ['rm', '--force', ...(engine === 'podman' ? ['--time', '0'] : []), name];
  let mounted: string | undefined;

  // Saving a file by rename, as git does with its settings, takes the mount off it. Only a new container gets it back.
  const ensureRunning = (guarded: GuardedFiles) => {
    const wanted = guarded.existing.map((path) => [path, statSync(path).ino, statSync(path).birthtimeMs]).join();
    if (wanted === mounted) return;
    if (mounted !== undefined) failureOf(engine, remove, hostEnv);
    const failure = failureOf(
      engine,
      [...runArguments(engine, name, { ...confinement, env: hostEnv }, guarded), image],
      hostEnv,
    );
    if (failure) throw new UserError(`${failure}. Check that \`${engine} run --rm -i ${image} sh\` works.`);
    mounted = wanted;
  };

  // Its input ends when lcode does, however that happens.
  const reaper = spawn('sh', ['-c', 'cat; exec "$@"', 'sh', engine, ...remove], {
    env: hostEnv,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const reaped = once(reaper, 'exit');
  const close = async () => {
    reaper.ref();
    reaper.stdin.end();
    await reaped;
  };
  reaper.unref();
  try {
    ensureRunning(guardFiles(roots));
  } catch (error) {
    await close();
    throw error;
  }

  return {
    name: engine,
    close,
    launch(command, env) {
      makeSettingsFolder(root);
      const guarded = guardFiles(roots);
      ensureRunning(guarded);
      const mark = randomUUID();
      const passed = Object.entries({ ...identity, ...env }).filter(([key]) => PASSED.test(key));
      const variables = [
        ...passed,
        ...Object.entries({ ...scratchVariables('/tmp'), HOME: '/tmp', LCODE_COMMAND: mark }),
      ];
      const flags = variables.flatMap(([key, value]) => ['--env', `${key}=${value}`]);
      return {
        file: engine,
        args: ['exec', '--workdir', root, ...flags, name, 'sh', '-c', IN_BASH_OR_SH, 'sh', command],
        env: hostEnv,
        kill() {
          failureOf(engine, ['exec', name, 'sh', '-c', KILL_MARKED, 'sh', mark], hostEnv);
          return guarded.restore();
        },
      };
    },
  };
}

function runArguments(engine: ContainerTool, name: string, confinement: Confinement, guarded: GuardedFiles): string[] {
  const { root, writable = [], readable = [], hidden = [], network, env } = confinement;
  const shown = [root, ...writable, ...readable];
  const mounts = inOrder({
    write: [root, ...writable, ...guarded.pinned],
    read: [...readable, ...guarded.existing],
    none: hidden.filter((path) => kindOf(path) === 'folder' && isUnder(shown, path)),
  });
  return [
    ...['run', '--detach', '--interactive', '--rm', '--name', name, '--pull', 'never', '--entrypoint', 'sh'],
    ...['--cap-drop', 'ALL', '--security-opt', 'no-new-privileges', '--read-only', '--tmpfs', '/tmp:exec,mode=1777'],
    ...(engine === 'podman' ? ['--read-only-tmpfs=false'] : []),
    // SELinux would otherwise need the project's files relabelled.
    ...['--security-opt', 'label=disable'],
    ...(network ? [] : ['--network', 'none']),
    ...userArguments(engine, env),
    ...mounts.flatMap((mount) => ['--mount', mountOption(engine, mount)]),
  ];
}

/** Has new files belong to the user. */
function userArguments(engine: ContainerTool, env: NodeJS.ProcessEnv): string[] {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  if (engine === 'podman' && uid) return ['--userns', 'keep-id'];
  const options =
    engine === 'docker' && execaSync(engine, ['info', '--format', '{{.SecurityOptions}}'], { ...PLAIN, env }).stdout;
  return ['--user', !uid || String(options).includes('rootless') ? '0:0' : `${uid}:${gid}`];
}

/** The engines read this as a line of CSV. */
function mountOption(engine: ContainerTool, { path, access }: Mount): string {
  const empty = ['type=tmpfs', ...(engine === 'podman' ? ['notmpcopyup'] : [])];
  const fields = [...(access === 'none' ? empty : ['type=bind', `source=${path}`]), `target=${path}`];
  return [...fields, ...(access === 'write' ? [] : ['readonly'])]
    .map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field))
    .join();
}

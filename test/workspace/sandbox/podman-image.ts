import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeFiles } from '../../support/folders.js';
import { findProgram } from '../../support/programs.js';

// What lets Podman run inside another container, as on a CI machine.
const CONTAINERS_CONF = `[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
`;

/** An image of this machine's busybox and curl, in a store of its own, with the environment that selects it. */
export function createPodmanImage() {
  const folder = mkdtempSync(join(tmpdir(), 'lcode-pod-'));
  const [root, image] = [join(folder, 'image'), 'localhost/lcode-test'];
  const output = (file, args) => execFileSync(file, args, { encoding: 'utf8' });
  const copy = (from, to = from) => {
    mkdirSync(dirname(join(root, to)), { recursive: true });
    copyFileSync(from, join(root, to));
  };
  copy(findProgram('busybox'), 'bin/busybox');
  copy(findProgram('curl'), 'bin/curl');
  for (const library of output('ldd', [findProgram('curl')]).match(/\/\S+/g)) copy(library);
  for (const applet of output('busybox', ['--list']).match(/^(?!busybox$).+/gm)) {
    symlinkSync('busybox', join(root, 'bin', applet));
  }
  output('tar', ['-cf', `${root}.tar`, '-C', root, '.']);

  const storage = `[storage]\ndriver = "vfs"\ngraphroot = "${folder}/store"\nrunroot = "${folder}/run"\n`;
  writeFiles(folder, { 'containers.conf': CONTAINERS_CONF, 'storage.conf': storage });
  const env = {
    CONTAINERS_CONF: join(folder, 'containers.conf'),
    CONTAINERS_STORAGE_CONF: join(folder, 'storage.conf'),
  };
  const podman = (...args) => execFileSync('podman', args, { env: { ...process.env, ...env }, stdio: 'pipe' });
  podman('import', `${root}.tar`, image);
  return {
    image,
    env,
    remove() {
      podman('rmi', '--force', image);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

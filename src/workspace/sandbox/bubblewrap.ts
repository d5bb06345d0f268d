import { existsSync } from 'node:fs';
import { kindOf, realPath } from '../disk.js';
import type { Mount } from './confinement.js';

/** A read-only mount does not stop a connection to a Unix socket in it, so /run, /var and the like stay out. */
export const LINUX_SYSTEM = `
  /usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /snap
  /nix/store /gnu/store /run/current-system /home/linuxbrew`
  .trim()
  .split(/\s+/);

export interface BubblewrapView {
  mounts: Mount[];
  root: string;
  /** The folder that is seen as /tmp. */
  temp: string;
  network: boolean;
}

export function bubblewrapArguments({ mounts, root, temp, network }: BubblewrapView): string[] {
  const resolver = realPath('/etc/resolv.conf');
  const emptied = mounts.filter(({ path, access }) => access === 'none' && kindOf(path) === 'folder');
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session'],
    // Without this, root could mount things writable again.
    ...['--cap-drop', 'ALL'],
    ...['--dev', '/dev', '--proc', '/proc', '--bind', temp, '/tmp'],
    ...mounts.filter(({ path }) => existsSync(path)).flatMap(mountArguments),
    ...(network ? ['--share-net', '--ro-bind-try', resolver, resolver] : []),
    // Last, since the mounts above needed to create their places in these.
    ...[...emptied.map(({ path }) => path), '/'].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', root],
  ];
}

function mountArguments({ path, access }: Mount): string[] {
  if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
  return kindOf(path) === 'folder' ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

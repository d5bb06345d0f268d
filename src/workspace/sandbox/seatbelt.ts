import type { Mount } from './confinement.js';

export const MACOS_SYSTEM = `
  /System/Library /System/Cryptexes /System/Volumes/Preboot /usr /bin /sbin /opt /Library /Applications /nix/store /dev
  /private/etc /private/var/db /private/var/select`
  .trim()
  .split(/\s+/);

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata pseudo-tty ipc-posix-sem ipc-posix-shm)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow file-read* (literal "/"))`;

const DEVICES = '(allow file-write* file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))';

// Tests may listen on loopback. To connect there would also reach the user's own services.
const LISTEN = '(allow network-bind network-inbound (local ip "localhost:*"))';

// Apple's git and python3 start through xcrun, which fails unless it can keep its cache in the user's Darwin temp folder.
const XCRUN = '(allow file-read* file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/xcrun_db"))';

// IP only: of the Unix sockets, just the name resolver's.
const NETWORK = `(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
(allow system-socket)
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SecurityServer")
  (global-name "com.apple.trustd.agent"))`;

export interface SeatbeltView {
  mounts: Mount[];
  /** Folders that can be neither moved nor removed. */
  pinned: string[];
  network: boolean;
}

/** The arguments of sandbox-exec. The last rule that matches wins. Paths go in as parameters, so they need no quoting. */
export function seatbeltArguments({ mounts, pinned, network }: SeatbeltView): string[] {
  const parameters: string[] = [];
  const parameter = (path: string) => `(param "P${parameters.push(path) - 1}")`;
  const rules = mounts.map(({ path, access }) => {
    const filter = `(subpath ${parameter(path)})`;
    if (access === 'write') return `(allow file-read* file-write* ${filter})`;
    if (access === 'read') return `(allow file-read* ${filter})\n(deny file-write* ${filter})`;
    return `(deny file-read* file-write* ${filter})\n(allow file-read-metadata ${filter})`;
  });
  const pins = pinned.map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`);
  const profile = [BASE, ...rules, ...pins, DEVICES, XCRUN, network ? NETWORK : LISTEN].join('\n');
  return ['-p', profile, ...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`])];
}

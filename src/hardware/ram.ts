import { amount, type Machine, type Ram } from './machine.js';

const CGROUP_V2 = { limit: 'memory.max', usage: 'memory.current', cache: 'inactive_file' };
const CGROUP_V1 = { limit: 'memory.limit_in_bytes', usage: 'memory.usage_in_bytes', cache: 'total_inactive_file' };

/** The RAM that this process may use: the machine's, or less inside a container. */
export async function detectRam(machine: Machine): Promise<Ram> {
  const { ram, platform } = machine;
  // macOS keeps almost nothing free, and makes room on demand.
  if (platform === 'darwin') return { ...ram, availableBytes: ram.totalBytes };
  if (platform !== 'linux') return ram;
  const limits = await Promise.all([
    ...(await cgroupFolders(machine)).map((folder) => cgroupLimit(machine, folder, CGROUP_V2)),
    cgroupLimit(machine, '/sys/fs/cgroup/memory', CGROUP_V1),
  ]);
  const least = (key: keyof Ram): number => Math.min(ram[key], ...limits.map((limit) => limit?.[key] ?? Infinity));
  return { totalBytes: least('totalBytes'), availableBytes: least('availableBytes') };
}

/** This process's group and those above it, any of which can hold the limit. */
async function cgroupFolders(machine: Machine): Promise<string[]> {
  const steps = /^0::(.*)$/m.exec(await machine.read('/proc/self/cgroup'))?.[1]?.split('/') ?? [''];
  return steps.map((_, depth) => `/sys/fs/cgroup${steps.slice(0, depth + 1).join('/')}`);
}

async function cgroupLimit(machine: Machine, folder: string, names: typeof CGROUP_V2): Promise<Ram | undefined> {
  const totalBytes = amount(await machine.read(`${folder}/${names.limit}`));
  if (!totalBytes) return undefined;
  const usage = amount(await machine.read(`${folder}/${names.usage}`)) ?? 0;
  const stat = await machine.read(`${folder}/memory.stat`);
  // Usage includes the page cache, which the kernel gives up when asked.
  const cache = amount(new RegExp(`^${names.cache} (\\d+)$`, 'm').exec(stat)?.[1]) ?? 0;
  return { totalBytes, availableBytes: Math.max(0, totalBytes - usage + cache) };
}

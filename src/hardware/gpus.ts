import { GIB } from '../core/text.js';
import { amount, type Gpu, type Machine, MIB } from './machine.js';

const NVIDIA_QUERY = ['--query-gpu=name,memory.total,memory.free', '--format=csv,noheader,nounits'];
const WSL_NVIDIA_SMI = '/usr/lib/wsl/lib/nvidia-smi';
const NVIDIA_UNIFIED_BOARDS = /\b(GB10|Tegra|Orin|Thor|Xavier)\b/i;
const AMD_PCI_VENDOR = 0x1002;
/** gfx1151, the one integrated AMD GPU that Ollama uses unasked: the Radeon 8060S and its kin. */
const STRIX_HALO = { device: 0x1586, name: /Radeon.* 80[456]0S\b/i };
const DISPLAY_DRIVERS = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}';

export async function nvidiaGpus(machine: Machine): Promise<Gpu[]> {
  const rows =
    (await machine.run('nvidia-smi', ...NVIDIA_QUERY)) || (await machine.run(WSL_NVIDIA_SMI, ...NVIDIA_QUERY));
  return [...rows.matchAll(/^(.+), *(\d+|\[.*\]), *(\d+|\[.*\])\s*$/gm)].map(([, name = '', total, free]) => ({
    name,
    vendor: 'nvidia',
    unified: NVIDIA_UNIFIED_BOARDS.test(name),
    totalBytes: amount(total, MIB),
    freeBytes: amount(free, MIB),
  }));
}

export async function amdGpusOnLinux(machine: Machine): Promise<Gpu[]> {
  const cards = (await machine.list('/sys/class/drm')).filter((name) => /^card\d+$/.test(name));
  const found = await Promise.all(
    cards.map((card) => amdCard((file) => machine.read(`/sys/class/drm/${card}/device/${file}`), machine.usesAnyIgpu)),
  );
  return found.filter((gpu) => gpu !== undefined);
}

async function amdCard(read: (file: string) => Promise<string>, usesAnyIgpu = false): Promise<Gpu | undefined> {
  if (amount(await read('vendor')) !== AMD_PCI_VENDOR) return undefined;
  const [vram, used = 0, gtt = 0] = await Promise.all(
    ['vram_total', 'vram_used', 'gtt_total'].map(async (name) => amount(await read(`mem_info_${name}`))),
  );
  if (!vram) return undefined;
  // The third byte of the metrics table is its format: 1 on a card, higher on an APU. Old drivers have no table.
  const format = (await read('gpu_metrics')).charCodeAt(2);
  const unified = format ? format > 1 : vram <= 2 * GIB;
  if (unified && !usesAnyIgpu && amount(await read('device')) !== STRIX_HALO.device) return undefined;
  const name = (await read('product_name')).trim() || (unified ? 'AMD integrated graphics' : 'AMD Radeon');
  const memory = unified
    ? { totalBytes: vram + gtt, reservedBytes: vram }
    : { totalBytes: vram, freeBytes: vram - used };
  return { name, vendor: 'amd', unified, ...memory };
}

/** From the registry, because WMI's `AdapterRAM` has 32 bits and shows every large card as 4 GB. */
export async function amdGpusOnWindows(machine: Machine): Promise<Gpu[]> {
  const query = async (value: string): Promise<Map<string | undefined, string | undefined>> => {
    const output = await machine.run('reg', 'query', DISPLAY_DRIVERS, '/s', '/v', value);
    return new Map(
      [...output.matchAll(/\\(\d{4})\r?\n +\S+ +REG_\w+ +(.*)/g)].map(([, driver, data]) => [driver, data]),
    );
  };
  const [names, sizes] = await Promise.all([query('DriverDesc'), query('HardwareInformation.qwMemorySize')]);
  return [...names]
    .filter(([, name = '']) => /Radeon.* (RX|PRO)\b/i.test(name) || STRIX_HALO.name.test(name))
    .map(([driver, name = '']) => ({ name, vendor: 'amd', unified: false, totalBytes: amount(sizes.get(driver)) }));
}

/** Asks the kernel, since a Node built for Intel reports that architecture on Apple Silicon too. */
export async function appleGpus(machine: Machine): Promise<Gpu[]> {
  const [chip = '', limit] = await Promise.all(
    ['machdep.cpu.brand_string', 'iogpu.wired_limit_mb'].map((key) => machine.run('/usr/sbin/sysctl', '-n', key)),
  );
  if (!chip.startsWith('Apple')) return [];
  const { totalBytes } = machine.ram;
  const defaultShare = Math.floor(totalBytes * (totalBytes >= 36 * GIB ? 0.75 : 0.67));
  return [{ name: chip.trim(), vendor: 'apple', unified: true, totalBytes: amount(limit, MIB) || defaultShare }];
}

import { amdGpusOnLinux, amdGpusOnWindows, appleGpus, nvidiaGpus } from './gpus.js';
import { type Gpu, type Hardware, type Machine, thisMachine } from './machine.js';
import { detectRam } from './ram.js';

const PROBES: Partial<Record<NodeJS.Platform, ((machine: Machine) => Promise<Gpu[]>)[]>> = {
  linux: [nvidiaGpus, amdGpusOnLinux],
  win32: [nvidiaGpus, amdGpusOnWindows],
  darwin: [appleGpus],
};

export async function detectHardware(machine: Machine = thisMachine()): Promise<Hardware> {
  const probes = PROBES[machine.platform] ?? [];
  const [ram, ...found] = await Promise.all([detectRam(machine), ...probes.map((probe) => probe(machine))]);
  const gpus = found.flat();
  const cards = gpus.filter((gpu) => !gpu.unified);
  // Beside a real card, integrated graphics take no part in running a model.
  return { ram, gpus: cards.length > 0 ? cards : gpus.slice(0, 1) };
}

/** The memory of all cards that have their own. */
export function dedicatedBytes(gpus: Gpu[]): number {
  return gpus.reduce((sum, gpu) => sum + (gpu.unified ? 0 : (gpu.totalBytes ?? 0)), 0);
}

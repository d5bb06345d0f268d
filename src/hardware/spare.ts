import { GIB } from '../core/text.js';
import { dedicatedBytes } from './detect.js';
import type { Gpu, Hardware } from './machine.js';

/** What a driver's own buffers take of each GPU. */
const PER_GPU_BYTES = GIB / 2;
/** Left for the system, the editor and the project's builds, but never more than half of RAM. */
const RAM_RESERVE_BYTES = 8 * GIB;

interface Bytes {
  gpu: number;
  ram: number;
}

/** The memory that a model can have. `held` is what the server's loaded models take now, and would give up. */
export function spareMemory({ gpus, ram }: Hardware, held: Bytes = { gpu: 0, ram: 0 }): Bytes {
  const [first] = gpus;
  const unreserved = ram.totalBytes - Math.min(RAM_RESERVE_BYTES, ram.totalBytes / 2);
  const spareRam = Math.min(unreserved, ram.availableBytes + held.ram + (first?.unified ? held.gpu : 0));
  if (first?.unified) {
    // Apple's share already leaves the system its part.
    const limit = first.vendor === 'apple' ? Infinity : spareRam + (first.reservedBytes ?? 0);
    return { gpu: Math.max(0, Math.min(first.totalBytes ?? spareRam, limit) - PER_GPU_BYTES), ram: 0 };
  }
  // One model cannot span two makers' cards.
  const byVendor = gpus.map(({ vendor }) =>
    spareOnCards(
      gpus.filter((gpu) => gpu.vendor === vendor),
      held.gpu,
    ),
  );
  return { gpu: Math.max(0, ...byVendor), ram: spareRam };
}

function spareOnCards(cards: Gpu[], held: number): number {
  const free = cards.reduce((sum, card) => sum + (card.freeBytes ?? card.totalBytes ?? 0), 0);
  return Math.min(free + held, dedicatedBytes(cards)) - cards.length * PER_GPU_BYTES;
}

/** Divides a total that the user has set between GPU and RAM. With no hardware to go by, it counts as GPU memory. */
export function divideMemory(total: number, hardware?: Hardware): Bytes {
  const gpu = hardware?.gpus.length === 0 ? 0 : Math.min(total, dedicatedBytes(hardware?.gpus ?? []) || total);
  return { gpu, ram: total - gpu };
}

import { formatDuration, formatSize, oneLine } from '../core/text.js';

const BAR_WIDTH = 20;
const REDRAW_MS = 200;
const SPEED_SPAN_MS = 10_000;

interface Sample {
  at: number;
  done: number;
  total: number;
}

/** Bytes, speed and time left. The speed is taken over the samples given, so bytes from before a resume do not count. */
export function progressLine(samples: Sample[]): string {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last) return '';
  const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * last.done) / last.total));
  const amounts = `${'█'.repeat(filled).padEnd(BAR_WIDTH, '·')} ${formatSize(last.done)} of ${formatSize(last.total)}`;
  const perMs = (last.done - first.done) / (last.at - first.at);
  if (!(perMs > 0) || last.done >= last.total) return amounts;
  return `${amounts}, ${formatSize(perMs * 1000)}/s, ${formatDuration((last.total - last.done) / perMs)} left`;
}

/** Prints each step on a line of its own, with a live bar under it on a terminal. */
export async function withProgress<T>(work: (progress: Progress) => Promise<T>): Promise<T> {
  const { stdout } = process;
  let current = { step: '', since: 0, samples: [] as Sample[] };
  let latest: Omit<Sample, 'at'> | undefined;
  const draw = (text: string): void => {
    if (stdout.isTTY) stdout.write(`\r\x1b[K${text.slice(0, (stdout.columns || 80) - 1)}`);
  };

  const timer = setInterval(() => {
    const at = Date.now();
    const recent = current.samples.filter((sample) => at - sample.at < SPEED_SPAN_MS);
    current.samples = latest ? [...recent, { at, ...latest }] : [];
    if (current.step) draw(`  ${progressLine(current.samples) || formatDuration(at - current.since)}`);
  }, REDRAW_MS);
  try {
    return await work((step, done, total) => {
      latest = done && total ? { done, total } : undefined;
      if (step === current.step) return;
      current = { step, since: Date.now(), samples: [] };
      draw('');
      stdout.write(`${oneLine(step, 300)}\n`);
    });
  } finally {
    clearInterval(timer);
    draw('');
  }
}

/** Tells what is being done. The counts are bytes, where the step has any. */
export type Progress = (step: string, done?: number, total?: number) => void;

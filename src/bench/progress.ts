import wrapAnsi from 'wrap-ansi';
import { count, formatDuration, oneLine } from '../core/text.js';
import type { BenchProgress } from './run.js';

export interface ProgressLines extends BenchProgress {
  say(line: string): void;
  close(): void;
}

const CLEAR_LINE = '\r\x1b[K';

/** A line for each finished attempt and, on a terminal, a last one that shows the work in hand. */
export function progressLines(stream: NodeJS.WriteStream): ProgressLines {
  let current = '';
  let since = Date.now();
  const draw = () => {
    if (!stream.isTTY) return;
    const line = current && `${oneLine(current, 200)} (${formatDuration(Date.now() - since)})`;
    const [fitting] = wrapAnsi(line, (stream.columns || 80) - 1, { hard: true, wordWrap: false }).split('\n');
    stream.write(CLEAR_LINE + fitting);
  };
  const ticker = setInterval(draw, 1000).unref();
  const say = (line: string) => {
    [current, since] = ['', Date.now()];
    stream.write(`${stream.isTTY ? CLEAR_LINE : ''}${oneLine(line, 400)}\n`);
  };
  return {
    say,
    working(what) {
      current = what;
      draw();
    },
    finished(what, { solved, ending, steps, elapsed_ms }) {
      say(
        `${what} ${solved ? 'solved' : 'failed'} (${ending}, ${count(steps, 'step')}, ${formatDuration(elapsed_ms)})`,
      );
    },
    close() {
      clearInterval(ticker);
      current = '';
      draw();
    },
  };
}

import { type Instance, render } from 'ink';
import { createRef } from 'react';
import stringWidth from 'string-width';
import type { Key } from '../state/key.js';
import type { Frame, Size } from '../view/lines.js';
import { App, type Handle } from './app.js';

export interface Painter {
  /** The lines to print for good, and the live area under them, which in the `last` frame is empty. */
  paint(size: Size, last: boolean): { finished: string[]; frame: Frame };
  press(key: Key): void;
}

const FRAME_MS = 25;
/** In a taller live area, Ink leaves stale copies in the scrollback. */
const SPARE_ROWS = 3;

/** The terminal, through Ink. */
export class Screen {
  readonly #painter: Painter;
  readonly #handle = createRef<Handle>();
  #ink?: Instance;
  #frame: Frame = { lines: [] };
  #drawn = this.#frame;
  #timer?: NodeJS.Timeout;
  #echo?: NodeJS.Immediate;
  #paintedAt = 0;

  constructor(painter: Painter) {
    this.#painter = painter;
  }

  get size(): Size {
    const { columns, rows } = process.stdout;
    return { width: columns || 80, height: Math.max(1, (rows || 24) - SPARE_ROWS) };
  }

  open(): void {
    // Ink asks the terminal about its keyboard before it turns echo off.
    process.stdin.setRawMode(true);
    process.stdout.on('resize', this.#allowForRewrap);
    this.#ink = render(this.#app(), {
      interactive: true,
      exitOnCtrlC: false,
      maxFps: 0,
      kittyKeyboard: { mode: 'auto', flags: ['disambiguateEscapeCodes', 'reportAlternateKeys'] },
      onRender: () => {
        this.#drawn = this.#frame;
      },
    });
    this.#paint();
    process.stdout.on('resize', this.#paint);
    // An error inside Ink rejects this, and is then a crash like any other.
    void this.#ink.waitUntilExit();
  }

  /** Paints soon. Changes that come faster than frames share one. */
  readonly refresh = (): void => {
    if (this.#ink) this.#timer ??= setTimeout(this.#paint, Math.max(0, this.#paintedAt + FRAME_MS - performance.now()));
  };

  /** Gives the terminal to another program for the length of a call. */
  async lend(use: () => void): Promise<void> {
    await this.#handle.current?.suspend(use);
    this.refresh();
  }

  ring(): void {
    process.stdout.write('\x07');
  }

  /** Empties the window, and leaves the scrollback alone. */
  clear(): void {
    this.#handle.current?.write(`${'\n'.repeat(process.stdout.rows - 1)}\x1b[H`);
  }

  /** Prints what is left, removes the live area, and switches off every mode that was switched on. */
  close(): void {
    const ink = this.#ink;
    if (!ink) return;
    this.#ink = undefined;
    process.stdout.off('resize', this.#allowForRewrap).off('resize', this.#paint);
    try {
      this.#draw(ink, true);
    } finally {
      ink.unmount();
      process.stdin.setRawMode(false);
    }
  }

  /** Finished lines go around Ink's layout: `<Static>` needs over a minute for a diff of a few thousand. */
  #draw(ink: Instance, last = false): void {
    const { finished, frame } = this.#painter.paint(this.size, last);
    this.#frame = fit(frame, this.size.height);
    this.#paintedAt = performance.now();
    // One write, so that the terminal never shows a line as gone from the live area and not yet printed.
    process.stdout.cork();
    try {
      ink.rerender(this.#app());
      if (finished.length > 0) this.#handle.current?.write(`${finished.join('\n')}\n`);
    } finally {
      process.stdout.uncork();
    }
  }

  #app() {
    return <App frame={this.#frame} onKey={this.#press} ref={this.#handle} />;
  }

  readonly #press = (key: Key): void => {
    this.#painter.press(key);
    // A key does not wait for the next frame, but the keys of one read share theirs.
    this.#echo ??= setImmediate(this.#paint);
  };

  readonly #paint = (): void => {
    clearTimeout(this.#timer);
    clearImmediate(this.#echo);
    this.#timer = this.#echo = undefined;
    if (this.#ink) this.#draw(this.#ink);
  };

  /** Ink erases as many rows as it drew, but a narrowed terminal has wrapped them into more. */
  readonly #allowForRewrap = (): void => {
    const { lines, cursor } = this.#drawn;
    const { width } = this.size;
    const above = lines.slice(0, cursor?.y).map((line) => Math.max(0, stringWidth(line.trimEnd()) - 1));
    // VS Code's terminal cuts the cursor's own row instead of wrapping it.
    const own = process.env.TERM_PROGRAM === 'vscode' ? 0 : (cursor?.x ?? 0);
    const extra = [...above, own].reduce((rows, column) => rows + Math.floor(column / width), 0);
    if (extra > 0) process.stdout.write(`\x1b[${extra}A\r\x1b[J`);
  };
}

/** In a window too short for any layout, keeps the rows around the cursor. */
function fit({ lines, cursor }: Frame, height: number): Frame {
  const first = Math.max(0, Math.min(lines.length - height, cursor?.y ?? lines.length));
  return { lines: lines.slice(first, first + height), cursor: cursor && { ...cursor, y: cursor.y - first } };
}

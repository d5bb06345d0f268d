import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';

const WAIT_MS = 20_000;

/** A program in a real pseudo-terminal, with an emulator for a screen. Tests, the benchmark and the screenshot use it. */
export class Terminal {
  /** Every byte that the program wrote. */
  raw = '';
  #watchers = new Set();

  constructor([file, ...args], { cwd, env, columns = 100, rows = 30 }) {
    const size = { cols: columns, rows };
    this.emulator = new xterm.Terminal({ ...size, scrollback: 20_000, allowProposedApi: true, reflowCursorLine: true });
    this.pty = spawn(file, args, { ...size, cwd, env, name: 'xterm-256color' });
    this.emulator.onData((reply) => this.type(reply));
    this.pty.onData((data) => {
      this.raw += data;
      this.emulator.write(data, () => {
        if (!this.emulator.modes.synchronizedOutputMode) for (const watcher of this.#watchers) watcher();
      });
    });
    /** The exit status, once the screen has all that was written. */
    this.exited = new Promise((resolve) => {
      this.pty.onExit(({ exitCode, signal }) =>
        this.emulator.write('', () => resolve(signal ? 128 + signal : exitCode)),
      );
    });
  }

  type(keys) {
    this.pty.write(keys);
  }

  resize(columns, rows = this.emulator.rows) {
    this.emulator.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  /** What the window shows. */
  get screen() {
    return this.#linesFrom(this.emulator.buffer.active.baseY);
  }

  /** The scrollback and the window. */
  get text() {
    return this.#linesFrom(0);
  }

  /** The cursor's column, and the text of its row. */
  get cursor() {
    const { cursorX, cursorY } = this.emulator.buffer.active;
    return { x: cursorX, line: this.screen.split('\n')[cursorY] ?? '' };
  }

  /** Waits for a whole frame in which the window holds a text or a pattern, or in which a function gives true. */
  until(wanted, timeoutMs = WAIT_MS) {
    const holds = () => {
      if (typeof wanted === 'function') return wanted();
      return typeof wanted === 'string' ? this.screen.includes(wanted) : wanted.test(this.screen);
    };
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#watchers.delete(check);
        reject(new Error(`The screen never showed ${wanted}:\n${this.screen}`));
      }, timeoutMs);
      const check = () => {
        if (!holds()) return;
        clearTimeout(timer);
        this.#watchers.delete(check);
        resolve();
      };
      this.#watchers.add(check);
      if (!this.emulator.modes.synchronizedOutputMode) check();
    });
  }

  async kill() {
    this.pty.kill('SIGKILL');
    await this.exited;
  }

  #linesFrom(first) {
    const buffer = this.emulator.buffer.active;
    const row = (_, index) =>
      buffer
        .getLine(first + index)
        .translateToString(true)
        .trimEnd();
    return Array.from({ length: buffer.length - first }, row)
      .join('\n')
      .trimEnd();
  }
}

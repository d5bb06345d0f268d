import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import { Terminal } from '../../scripts/terminal/terminal.js';
import { BIN, createWorld } from './world.js';

export const KEYS = {
  up: '\x1b[A',
  down: '\x1b[B',
  left: '\x1b[D',
  pageDown: '\x1b[6~',
  shiftTab: '\x1b[Z',
  escape: '\x1b',
  backspace: '\x7f',
};

export const ctrl = (letter) => String.fromCharCode(letter.charCodeAt(0) - 96);

/** A reply that the test writes piece by piece, with `pen.write` and `pen.end`. */
export function slowReply() {
  const pen = new PassThrough({ objectMode: true });
  return { pen, reply: { text: pen } };
}

/** Starts the built lcode in a terminal, and waits for nothing. */
export function launch(world, { args = [], env, nodeArgs = [], through = [], ...size } = {}) {
  const command = [...through, process.execPath, ...nodeArgs, BIN, ...args];
  const terminal = new Terminal(command, { cwd: world.project, env: { ...world.env, ...env }, ...size });
  onTestFinished(() => terminal.kill());
  return Object.assign(terminal, {
    /** Submits a line, and waits for what it should bring to the window. */
    send(line, wanted) {
      terminal.type(`${line}\r`);
      return terminal.until(wanted);
    },
    press(keys, wanted) {
      terminal.type(keys);
      return terminal.until(wanted);
    },
    /** How often a text stands in the scrollback and the window. */
    count: (text) => terminal.text.split(text).length - 1,
  });
}

/** A world, and a REPL in it whose session is open. */
export async function startRepl({ files, replies, shown, ...options } = {}) {
  const world = await createWorld({ files, replies, shown });
  const repl = launch(world, options);
  await repl.until('% of');
  const lastSent = () => world.server.requests.at(-1).messages.at(-1).content;
  return { world, repl, lastSent };
}

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import spawn from 'cross-spawn';
import { attempt, codeOf, messageOf, UserError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { signalTree } from '../workspace/process-tree.js';
import type { StdioSettings } from './settings.js';

const GRACE_MS = 500;
const MAX_MESSAGE_MIB = 16;
/** What a program needs to find its tools, the network and the screen. Keys are not among them. */
const INHERITED =
  /^(HOME|USER|LOGNAME|PATH|SHELL|TERM|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|(WAYLAND_)?DISPLAY|XAUTHORITY|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|SYSTEMROOT|COMSPEC|PATHEXT|TEMP|USERPROFILE|(LOCAL)?APPDATA)$/i;

/**
 * A server as a child process. The SDK's own transport ends only its direct child,
 * which leaves the real server behind a launcher such as npx running; this one ends the whole process group.
 */
export class ProcessTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Why the process ended, once it has. */
  ending?: string;
  private child?: ChildProcessWithoutNullStreams;
  private closed?: Promise<unknown>;
  private stderr = '';
  private readonly buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MIB * 1024 * 1024 });

  constructor(
    private readonly settings: StdioSettings,
    private readonly ownEnv: NodeJS.ProcessEnv,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd } = this.settings;
    if (cwd && !existsSync(cwd)) throw new UserError(`its folder ${cwd} does not exist`);
    const inherited = Object.entries(this.ownEnv).filter(([name]) => INHERITED.test(name));
    const env = { ...Object.fromEntries(inherited), ...this.settings.env };
    // Node's own `spawn` cannot start a script such as npx.cmd on Windows, where `detached` would open a console.
    const child = spawn(command, args, {
      cwd,
      env,
      detached: process.platform !== 'win32',
    }) as ChildProcessWithoutNullStreams;
    this.child = child;
    process.on('exit', this.kill);
    child.stdin.on('error', () => {});
    child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-2000);
    });
    child.once('exit', () => {
      this.kill();
      this.child = undefined;
      // Something that left the group may still hold the pipes.
      setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), GRACE_MS).unref();
    });
    this.closed = new Promise<void>((resolve) => {
      child.once('close', (code, signal) => {
        process.off('exit', this.kill);
        if (child.pid) this.ending ??= `it ended with ${signal ?? `status ${code}`}${this.lastWords()}`;
        this.onclose?.();
        resolve();
      });
    });
    await once(child, 'spawn').catch((error) => {
      throw new UserError(codeOf(error) === 'ENOENT' ? `the program "${command}" was not found` : messageOf(error));
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    for (const ask of [() => this.child?.stdin.end(), () => this.signal('SIGTERM'), this.kill]) {
      ask();
      await Promise.race([this.closed, delay(GRACE_MS, undefined, { ref: false })]);
    }
  }

  private readonly kill = (): void => this.signal('SIGKILL');

  private signal(name: NodeJS.Signals): void {
    const group = this.child?.pid;
    // It may have ended already.
    if (group && process.platform === 'win32') signalTree({ leader: group, mark: '' }, name);
    else if (group) attempt(() => process.kill(-group, name));
  }

  private receive(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch {
      this.ending = `it sent a message of more than ${MAX_MESSAGE_MIB} MiB`;
      this.kill();
    }
    for (;;) {
      try {
        const message = this.buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Servers print banners and log lines among their messages.
      }
    }
  }

  private lastWords(): string {
    const lines = this.stderr.split('\n').filter((line) => line.trim());
    const line = lines.find((one) => /^\s*[\w. ]*error\b/i.test(one)) ?? lines.at(-1);
    return line ? `: ${oneLine(line, 200)}` : '';
  }
}

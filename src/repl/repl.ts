import { messageOf } from '../core/errors.js';
import { type AgentEvent, IDLE } from '../core/events.js';
import type { Ask, Mode } from '../core/permission.js';
import type { Session, SessionStatus } from '../core/session.js';
import type { Ui } from '../core/slash-command.js';
import { slashCommands } from './commands/index.js';
import { Dialogs } from './dialogs.js';
import { Driver } from './driver.js';
import type { ReplOptions } from './options.js';
import { Output } from './output.js';
import { Prompt } from './prompt.js';
import type { Key } from './state/key.js';
import type { Item } from './state/transcript.js';
import { editExternally } from './terminal/external-editor.js';
import { type Painter, Screen } from './terminal/screen.js';
import { SPINNER_MS } from './view/activity.js';
import { draftWidth } from './view/composer.js';
import { type Size, stack } from './view/lines.js';
import { drawLive } from './view/live.js';

const NEXT_MODE: Record<Mode, Mode> = {
  ask: 'auto-edit',
  'auto-edit': 'yolo',
  yolo: 'plan',
  plan: 'ask',
  'read-only': 'read-only',
};
/** After this long, the user has probably turned to something else. */
const LONG_REQUEST_MS = 30_000;
const QUIT_HINT = 'Press Ctrl+C again to quit';

/** Joins the parts: keys go to a dialog, the prompt or the driver, and events to the output. */
export class Repl implements Painter {
  readonly screen = new Screen(this);
  readonly #lifetime = new AbortController();
  readonly #output: Output;
  readonly #prompt: Prompt;
  readonly #driver: Driver;
  readonly #dialogs = new Dialogs(() => this.#prompt.composer.editor.text !== '', this.screen.refresh);
  #opening?: Promise<Session>;
  #session?: Session;
  /** Kept between frames, since working it out takes longer as the session grows. */
  #status?: SessionStatus;
  /** The session's own, once it is open. */
  #permissions: { mode: Mode };
  #hint?: string;
  #spinner?: NodeJS.Timeout;

  constructor(
    private readonly options: ReplOptions,
    private readonly exit: () => void,
  ) {
    const commands = () => slashCommands(this.#session);
    this.#permissions = { mode: options.mode };
    this.#output = new Output(options.showThinking, this.screen.refresh);
    this.#print({ kind: 'banner', version: options.version });
    this.#prompt = new Prompt({
      historyPath: options.historyPath,
      commands,
      listNames: async () => (await options.listFiles()).concat(this.#session?.mentionNames() ?? []),
      warn: (text) => this.#print({ kind: 'notice', level: 'warning', text }),
      changed: this.screen.refresh,
    });
    this.#driver = new Driver({
      commands,
      ui: (signal) => this.#ui(signal),
      print: this.#print,
      fail: this.#fail,
      restore: (text) => {
        this.#prompt.draft = `${text}\n${this.#prompt.draft}`.trimEnd();
      },
      changed: () => this.#show(IDLE),
    });
  }

  async start(): Promise<void> {
    const { task, command, open } = this.options;
    const { signal } = this.#lifetime;
    if (command) this.#driver.submit(command);
    if (task) this.#driver.submit(task, task.startsWith('/') ? undefined : true);
    this.#output.show(IDLE);
    this.screen.open();
    this.#opening = open({ onEvent: this.#show, onApproval: this.#ask, signal });
    const session = await this.#opening;
    if (signal.aborted) return;
    if (!this.#driver.busy) session.warmUp();
    session.permissions.mode = this.#permissions.mode;
    this.#permissions = session.permissions;
    this.#session = session;
    const { entries } = session;
    if (entries.some(({ type }) => type === 'request')) this.#output.show({ type: 'reset', entries });
    this.#show(IDLE);
    this.#driver.start(session);
  }

  /** Stops the work in hand, and closes the session once that is in the log. */
  async stop(): Promise<void> {
    this.#lifetime.abort();
    await this.#driver.interrupt();
    const session = await this.#opening?.catch(() => undefined);
    await session?.close();
  }

  paint(size: Size, last: boolean): ReturnType<Painter['paint']> {
    const finished = this.#output.take(size.width, last);
    if (last) return { finished, frame: { lines: [] } };
    const dialog = this.#dialogs.draw({ ...size, height: size.height - 1 });
    if (dialog) return { finished, frame: stack([''], dialog) };
    const { transcript, previous, drawMarkdown } = this.#output;
    const { busy, queued } = this.#driver;
    const { model, folder } = this.options;
    this.#status ??= this.#session?.status();
    const status = { model, ...this.#status, mode: this.#permissions.mode, folder };
    const hint = this.#dialogs.isHeld ? 'A question waits until you stop typing' : this.#hint;
    const live = { transcript, previous, drawMarkdown, composer: this.#prompt.composer, status, busy, queued, hint };
    clearTimeout(this.#spinner);
    if (busy || transcript.activity.kind !== 'idle')
      this.#spinner = setTimeout(this.screen.refresh, SPINNER_MS).unref();
    return { finished, frame: drawLive({ ...live, now: performance.now() }, size) };
  }

  press(key: Key): void {
    const hint = this.#hint;
    this.#hint = undefined;
    if (this.#dialogs.press(key)) return;
    if (!this.#prompt.composer.search && this.#shortcut(key.name, hint)) return;
    const submitted = this.#prompt.press(key, draftWidth(this.screen.size.width));
    if (submitted) this.#driver.submit(submitted);
  }

  /** Gives false for a key that is the prompt's. */
  #shortcut(name: string, hint: string | undefined): boolean {
    const { editor, menu } = this.#prompt.composer;
    const stops = name === 'escape' || name === 'ctrl+c';
    if (name === 'escape' && menu) this.#prompt.closeMenu();
    else if (stops && this.#driver.busy && !this.#driver.isStopping) void this.#driver.interrupt();
    else if (name === 'ctrl+c' && editor.text) this.#prompt.clear();
    else if (name === 'ctrl+c' && hint !== QUIT_HINT) this.#hint = QUIT_HINT;
    else if (name === 'ctrl+c' || (name === 'ctrl+d' && !editor.text)) this.exit();
    else if (name === 'shift+tab') this.#cycleMode();
    else if (name === 'ctrl+s') this.#session?.skip();
    else if (name === 'ctrl+o') this.#output.expandLastResult();
    else if (name === 'ctrl+l') this.screen.clear();
    else if (name === 'ctrl+g')
      this.screen.lend(() => (this.#prompt.draft = editExternally(this.#prompt.draft))).catch(this.#fail);
    else if (name === 'ctrl+z') this.screen.lend(() => process.kill(0, 'SIGTSTP')).catch(this.#fail);
    else return false;
    return true;
  }

  #cycleMode(): void {
    const { mode } = this.#permissions;
    if (mode === 'read-only') this.#hint = 'Read-only lasts the whole session';
    else this.#permissions.mode = NEXT_MODE[mode];
  }

  #ui(signal: AbortSignal): Omit<Ui, 'submit'> {
    const noOrYes = [
      { label: 'No', value: false },
      { label: 'Yes', value: true },
    ];
    return {
      print: (text) => this.#print({ kind: 'text', text }),
      printDiff: (text) => this.#print({ kind: 'diff', text }),
      pick: (title, choices) => this.#dialogs.pick(title, choices, signal),
      confirm: async (question) => (await this.#dialogs.pick(question, noOrYes, signal)) ?? false,
      edit: async (text) => {
        let edited = text;
        await this.screen.lend(() => {
          edited = editExternally(text);
        });
        return edited;
      },
      setDraft: (text) => {
        this.#prompt.draft = text;
      },
      exit: this.exit,
    };
  }

  readonly #ask: Ask = (question, signal) => {
    this.screen.ring();
    this.#output.noteAsked(question.callId);
    return this.#dialogs.ask(question, signal);
  };

  readonly #show = (event: AgentEvent): void => {
    // A resumed conversation is drawn once the session is open.
    if (event.type === 'reset' && !this.#session) return;
    if (event.type === 'reset') this.#session?.warmUp();
    if (event.type === 'entry' && event.entry.type === 'note' && event.entry.from === 'user') this.#driver.delivered();
    if (event.type === 'entry' || event.type === 'activity' || event.type === 'reset') this.#status = undefined;
    if (
      event.type === 'entry' &&
      event.entry.type === 'stop' &&
      event.entry.status !== 'interrupted' &&
      event.entry.elapsedMs > LONG_REQUEST_MS
    )
      this.screen.ring();
    this.#output.show(event);
  };

  readonly #print = (item: Item): void => this.#output.print(item);

  readonly #fail = (error: unknown): void => this.#print({ kind: 'notice', level: 'error', text: messageOf(error) });
}

import { posix } from 'node:path';
import type { ToolCall } from '../../core/conversation.js';
import type { Attachment, ResultEntry } from '../../core/entry.js';
import { endingsOf, isWithin } from '../../core/paths.js';
import type { Conversation } from '../conversation.js';
import { newCallId } from '../interpret.js';
import { askForWholeFile } from '../stream/whole-file.js';
import type { Tally } from '../tally.js';

/** A larger model edits well enough, and has more to lose with the server's cache. */
const TINY_PARAMETERS = 2e9;
const MAX_REWRITES = 2;
const CHANGES_A_FILE = ['edit_file', 'write_file'];
/** Told to get the tests to pass, a model would write them anew without their assertions. */
const TEST_FILE = /(?:^|[/._-])(?:tests?|spec)[/._-]/i;

const pathOf = (call: ToolCall): string => String(call.arguments.path);

/** A tiny model botches a change as a tool call that it gets right as a block of code, so it is asked again that way. */
export class Rewriter {
  /** The file of the latest call as it was before that, or as that created it, if it can be written anew. */
  #file: Attachment | undefined;
  #isNew = false;
  readonly #ownCalls = new Set<string>();
  #tries = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly task: string,
    private readonly tally: Tally,
  ) {}

  /** The path that the latest call set out to change, if a rewrite could stand in for that call. */
  get path(): string | undefined {
    return this.#file?.name;
  }

  async beforeCall(call: ToolCall): Promise<void> {
    if (this.#ownCalls.has(call.id)) return;
    this.#file = await this.#fileOf(call);
    this.#isNew = false;
  }

  async afterCall(call: ToolCall, { changed, outcome }: ResultEntry): Promise<void> {
    if (this.#file) return;
    this.#isNew = Boolean(changed);
    if (changed) this.#file = await this.#fileOf(call);
    else if (outcome === 'failed') this.#file = await this.#fileOf(call, this.#withoutMadeUpRoot(pathOf(call)));
  }

  /** The call that writes the file anew, if the model comes up with a new text. */
  async redo(complaint: string | undefined, signal: AbortSignal): Promise<ToolCall | undefined> {
    const { conversation, task, tally } = this;
    const file = this.#file;
    if (!file || this.#tries >= MAX_REWRITES || tally.steps >= conversation.parts.maxSteps) return undefined;
    conversation.parts.emit({ type: 'notice', level: 'info', text: `Asking the model for the whole of ${file.name}.` });
    // At first the task alone says it best, unless the file is already the model's answer to that.
    const job = { file, task, complaint: this.#tries++ || this.#isNew ? complaint : undefined };
    const { content, usage } = await askForWholeFile(conversation, job, signal);
    if (usage) tally.addUsage(usage);
    if (!content) return undefined;
    const call = { id: newCallId(), name: 'write_file', arguments: { path: file.name, content } };
    this.#ownCalls.add(call.id);
    return call;
  }

  async #fileOf(call: ToolCall, path = pathOf(call)): Promise<Attachment | undefined> {
    const { aids, model, readSeen } = this.conversation.parts;
    const applies = aids.has('rewrite') && (model().parameters ?? Infinity) < TINY_PARAMETERS;
    const file = applies && CHANGES_A_FILE.includes(call.name) ? await readSeen(path) : undefined;
    const suits = file && !file.text.includes('```') && !TEST_FILE.test(file.name) && this.#taskStandsAlone(file.name);
    return suits ? file : undefined;
  }

  /** The `a.py` of the task, for the model's `/home/user/a.py`. No hint talks it out of that. */
  #withoutMadeUpRoot(path: string): string {
    const { task, conversation } = this;
    if (!path.startsWith('/') || isWithin(conversation.parts.project, path) || task.includes(posix.dirname(path)))
      return path;
    return endingsOf(path).find((ending) => task.includes(ending)) ?? path;
  }

  /** The model will see nothing but the task and the file, so the task must not lean on what else the user has said. */
  #taskStandsAlone(path: string): boolean {
    const said = this.conversation.entries.filter(
      (entry) => entry.type === 'request' || (entry.type === 'note' && entry.from === 'user'),
    );
    return said.at(-1)?.type === 'request' && (said.length === 1 || this.task.includes(posix.basename(path)));
  }
}

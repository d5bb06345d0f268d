import { escapeControlTokens } from '../core/control-tokens.js';
import type { Image, Message, ToolCall } from '../core/conversation.js';
import type { CompactionEntry, Entry, ReplyEntry, ResultEntry, UserInput } from '../core/entry.js';

/** How much of a conversation the model no longer sees. */
export type Cut = Pick<CompactionEntry, 'pruneBefore' | 'summary'>;

/** Stands where a chat template demands an assistant's turn and the model said nothing. */
const SILENCE = '...';
const UNANSWERED = 'Error: lcode was stopped during this call. It may have run in part.';
const KEPT_OF_PRUNED = 160;

export function cutOf(entries: readonly Entry[]): Cut {
  const { pruneBefore = 0, summary } = entries.findLast((entry) => entry.type === 'compaction') ?? {};
  return { pruneBefore, summary };
}

/** The model's view of the entries in force. Under one cut, more entries only ever extend it. */
export function messagesOf(entries: readonly Entry[], { pruneBefore, summary }: Cut = cutOf(entries)): Message[] {
  const turns = new Turns();
  const start = summary?.before ?? 0;
  if (summary) {
    for (const input of openRequest(entries, start)) turns.say(input, true);
    turns.say({ text: summary.text }, false);
  }
  // A provider's signature on a reply holds only while all before it is unchanged.
  const changedAt = entries.findLastIndex(({ type }) => type === 'compaction' || type === 'prompt');
  for (let index = start; index < entries.length; index++) {
    const entry = entries[index] as Entry;
    const isStale = entry.type === 'reply' && index < changedAt;
    turns.add(isStale ? { ...entry, providerState: undefined } : entry, index < pruneBefore);
  }
  return turns.finish();
}

/** Adds words of lcode's own. As a turn of the user's, they would make most templates drop the reasoning before them. */
export function withReminder(messages: readonly Message[], text: string): Message[] {
  const turns = new Turns(structuredClone(messages) as Message[]);
  turns.say({ text }, false, true);
  return turns.finish();
}

/** The entries whose text the model no longer has in full. */
export function droppedBy(entries: readonly Entry[], { pruneBefore, summary }: Cut): Entry[] {
  const isCut = ({ text }: { text: string }) => prune(text) !== text;
  const isPruned = (entry: Entry) =>
    entry.type === 'result' ? isCut(entry) : 'attachments' in entry && entry.attachments?.some(isCut);
  return entries.filter((entry, index) => index < (summary?.before ?? 0) || (index < pruneBefore && isPruned(entry)));
}

/** The user's own words in the request that is under way at an index. */
function openRequest(entries: readonly Entry[], index: number): UserInput[] {
  if (entries[index]?.type === 'request') return [];
  const earlier = entries.slice(0, index);
  const from = earlier.findLastIndex(({ type }) => type === 'request' || type === 'stop');
  if (earlier[from]?.type !== 'request') return [];
  return earlier
    .slice(from)
    .flatMap((entry) => (entry.type === 'request' || (entry.type === 'note' && entry.from === 'user') ? [entry] : []));
}

/** Builds messages in the order that strict chat templates demand. */
class Turns {
  readonly #messages: Message[];
  #unanswered: ToolCall[] = [];
  #inRequest = false;

  constructor(messages: Message[] = []) {
    this.#messages = messages;
  }

  add(entry: Entry, pruned: boolean): void {
    switch (entry.type) {
      case 'request':
        // A request that never got its stop was cut short by a kill.
        if (this.#inRequest) this.#endTurn();
        this.#inRequest = true;
        this.say(entry, pruned);
        break;
      case 'note':
        if (entry.from === 'user') this.say(entry, pruned);
        else this.#remind(entry, pruned);
        break;
      case 'reply':
        this.#reply(entry, pruned);
        break;
      case 'result':
        this.#result(entry, pruned);
        break;
      case 'stop':
        this.#inRequest = false;
        this.#endTurn();
        break;
    }
  }

  say(input: UserInput, pruned: boolean, reminder = false): void {
    if (this.#last()?.role !== 'user') this.#endTurn();
    const { content, images } = render(input, pruned);
    const last = this.#last();
    if (last?.role !== 'user') {
      this.#messages.push({ role: 'user', content, images: nonEmpty(images), reminder });
      return;
    }
    last.content += `\n\n${content}`;
    last.images = nonEmpty([...(last.images ?? []), ...images]);
    last.reminder &&= reminder;
  }

  finish(): Message[] {
    this.#answerTheRest();
    return this.#messages;
  }

  #remind(note: UserInput, pruned: boolean): void {
    this.#answerTheRest();
    const last = this.#last();
    if (last?.role === 'tool') last.content += `\n\n${render(note, pruned).content}`;
    else this.say(note, pruned, true);
  }

  #reply({ text, thinking, calls, providerState }: ReplyEntry, pruned: boolean): void {
    this.#answerTheRest();
    this.#messages.push({
      role: 'assistant',
      content: text || (calls.length ? '' : SILENCE),
      calls: nonEmpty(calls),
      ...(pruned ? {} : { thinking, providerState }),
    });
    this.#unanswered = [...calls];
  }

  /** A result that answers no call, such as that of lcode's own test run, is for the screen alone. */
  #result({ callId, name, text, images }: ResultEntry, pruned: boolean): void {
    if (this.#unanswered[0]?.id !== callId) return;
    this.#unanswered.shift();
    const content = escapeControlTokens(pruned ? prune(text) : text);
    this.#messages.push({ role: 'tool', callId, name, content, images: pruned ? undefined : images });
  }

  #answerTheRest(): void {
    for (const { id, name } of this.#unanswered.splice(0)) {
      this.#messages.push({ role: 'tool', callId: id, name, content: UNANSWERED });
    }
  }

  #endTurn(): void {
    this.#answerTheRest();
    const role = this.#last()?.role;
    if (role && role !== 'assistant') this.#messages.push({ role: 'assistant', content: SILENCE });
  }

  #last(): Message | undefined {
    return this.#messages.at(-1);
  }
}

/** The words come last: a small model answers to whatever it read most recently. */
function render({ text, attachments = [] }: UserInput, pruned: boolean): { content: string; images: Image[] } {
  const parts = attachments.map(
    (attached) => `--- ${attached.name} ---\n${pruned ? prune(attached.text) : attached.text}`,
  );
  const images = pruned ? [] : attachments.flatMap((attached) => attached.images ?? []);
  return { content: escapeControlTokens([...parts, text].join('\n\n')), images };
}

function prune(text: string): string {
  if (text.length <= 2 * KEPT_OF_PRUNED) return text;
  return `${text.slice(0, KEPT_OF_PRUNED).toWellFormed()}\n[the rest was dropped to make room]`;
}

function nonEmpty<T>(items: T[]): T[] | undefined {
  return items.length ? items : undefined;
}

import { parseArguments } from '../../core/fields.js';
import type { RawCall } from '../../core/model.js';

export interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
}

interface Draft {
  id?: string;
  name: string;
  text: string;
}

/** Joins streamed fragments into calls. Servers omit ids and indexes, repeat them, or give every call the same. */
export class CallAssembler {
  readonly #drafts: Draft[] = [];
  readonly #latestAt = new Map<number, Draft>();
  readonly #takenIds = new Set<string | undefined>();
  #taken = 0;

  /** Says whether the fragment names a call for the first time. */
  add({ index, id, function: part }: CallFragment): boolean {
    const name = part?.name ?? '';
    const args = part?.arguments ?? '';
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    const sameId = id ? this.#drafts.findLast((it) => it.id === id) : undefined;
    const atIndex = typeof index === 'number' ? this.#latestAt.get(index) : (sameId ?? this.#drafts.at(-1));
    let draft = atIndex ?? (name || id ? undefined : this.#drafts.at(-1));
    if (!draft || startsAnother(draft, id, name, text)) {
      draft = { name: '', text: '' };
      this.#drafts.push(draft);
    }
    if (typeof index === 'number') this.#latestAt.set(index, draft);
    const isNamedNow = !draft.name && name !== '';
    draft.id ||= id || undefined;
    draft.name ||= name;
    draft.text += text;
    return isNamedNow;
  }

  /** The calls that are whole now that text or another call follows, each given once. Some servers interleave theirs. */
  takeFinished(next: 'text' | 'call'): RawCall[] {
    const waiting = this.#drafts.slice(this.#taken, next === 'call' ? -1 : undefined);
    const unfinished = waiting.findIndex(({ name, text }) => !name || !isWhole(text));
    return this.#take(unfinished < 0 ? waiting : waiting.slice(0, unfinished));
  }

  takeRest(): RawCall[] {
    return this.#take(this.#drafts.slice(this.#taken));
  }

  /** A nameless call is a phantom. An id that is not unique is dropped, so that the loop makes one. */
  #take(drafts: Draft[]): RawCall[] {
    this.#taken += drafts.length;
    return drafts
      .filter(({ name }) => name)
      .map(({ id, name, text }) => {
        const isUnique = !this.#takenIds.has(id);
        this.#takenIds.add(id);
        return { id: isUnique ? id : undefined, name, arguments: parseArguments(text) };
      });
  }
}

const isWhole = (text: string): boolean => text.endsWith('}') && typeof parseArguments(text) === 'object';

/** Every call starts with its name, but some servers repeat that on each fragment. */
function startsAnother(draft: Draft, id: CallFragment['id'], name: string, text: string): boolean {
  if (!name || !draft.name) return false;
  if (name !== draft.name || (id && draft.id && id !== draft.id)) return true;
  return isWhole(draft.text) && (text.startsWith('{') || !(id || text));
}

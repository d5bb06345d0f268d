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

  /** A nameless call is a phantom. An id that is not unique is dropped, so that the loop makes one. */
  calls(): RawCall[] {
    const named = this.#drafts.filter(({ name }) => name);
    return named.map(({ id, name, text }, at) => ({
      id: named.findIndex((other) => other.id === id) === at ? id : undefined,
      name,
      arguments: parseArguments(text),
    }));
  }
}

/** Every call starts with its name, but some servers repeat that on each fragment. */
function startsAnother(draft: Draft, id: CallFragment['id'], name: string, text: string): boolean {
  if (!name || !draft.name) return false;
  if (name !== draft.name || (id && draft.id && id !== draft.id)) return true;
  const isWhole = draft.text.endsWith('}') && typeof parseArguments(draft.text) === 'object';
  return isWhole && (text.startsWith('{') || !(id || text));
}

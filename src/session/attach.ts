import type { AgentOptions } from '../agent/options.js';
import type { Effect } from '../core/effect.js';
import type { Attachment } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { stripControls } from '../core/text.js';

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;

/** What the `@names` in a text stand for, and whatever else the extensions send along with it. */
export async function attachmentsOf(text: string, options: AgentOptions, maxChars: number, signal: AbortSignal) {
  const { extensions, permissions, fitOutput } = options;
  async function permit(effect: Effect): Promise<void> {
    const ruling = await permissions.check(effect, signal);
    if (!ruling.allowed) throw new UserError(ruling.reason);
  }
  async function lookUp(name: string): Promise<Attachment | undefined> {
    for (const extension of name ? extensions : []) {
      const found = await extension.attach?.(name, { signal, maxChars, permit });
      if (found) return found;
    }
    return undefined;
  }
  const found: (Attachment | undefined)[] = [];
  for (const name of new Set(Array.from(text.matchAll(MENTION), ([, quoted, bare]) => quoted ?? bare ?? ''))) {
    found.push((await lookUp(name)) ?? (await lookUp(name.replace(/[.,:;!?)]{1,3}$/, ''))));
  }
  for (const extension of extensions)
    found.push(...((await extension.attachTo?.(text, { signal, maxChars, permit })) ?? []));
  const fitted = async (one: Attachment) => ({ ...one, text: await fitOutput(stripControls(one.text), maxChars) });
  return Promise.all(found.flatMap((one) => (one ? [fitted(one)] : [])));
}

import type { AgentOptions } from '../agent/options.js';
import type { Effect } from '../core/effect.js';
import type { Attachment } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { UNSPACED } from '../core/look-alikes.js';
import { stripControls } from '../core/text.js';

const MENTION = new RegExp(String.raw`(?<=^|[\s(${UNSPACED}])@(?=(?:"([^"\n]+)"|(\S{1,500})))`, 'gu');
/** Where a name may end though no space follows. */
const NAME_END = new RegExp(String.raw`[.,:;!?)]{1,3}$|(?<![${UNSPACED}/])[${UNSPACED}]|(?=\p{P})[${UNSPACED}]`, 'gu');
const MAX_ENDS = 8;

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
    const ends = Array.from(name.matchAll(NAME_END), ({ index }) => index).slice(0, MAX_ENDS);
    let attachment = await lookUp(name);
    for (const end of ends.reverse()) attachment ??= await lookUp(name.slice(0, end));
    found.push(attachment);
  }
  for (const extension of extensions)
    found.push(...((await extension.attachTo?.(text, { signal, maxChars, permit })) ?? []));
  const fitted = async (one: Attachment) => ({ ...one, text: await fitOutput(stripControls(one.text), maxChars) });
  return Promise.all(found.flatMap((one) => (one ? [fitted(one)] : [])));
}

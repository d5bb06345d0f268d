import type { Effect } from '../core/effect.js';
import { UserError } from '../core/errors.js';
import type { Ask, Permissions, Ruling } from '../core/permission.js';
import { oneLine } from '../core/text.js';
import { decide } from './decide.js';
import { type Asking, type Policy, TRUST } from './policy.js';

export interface GateOptions {
  policy: Omit<Policy, 'trusted' | 'remoteHost'>;
  /** Of the model in use, which the user can change. */
  remoteHost(): string | undefined;
  trust: { has(): boolean; give(): void };
  /** Absent when there is nobody to ask. */
  ask?: Ask;
}

/** A grant can be for a line with a whole file in it. */
const shown = (grant: string) => oneLine(grant, 200);

/** Adds to the decision what changes during a session: the mode, and the user's answers. */
export function createGate({ policy, remoteHost, trust, ask }: GateOptions): Permissions {
  let { mode } = policy;
  const granted = new Set<string>();

  function grant(what: string): void {
    if (what === TRUST) trust.give();
    else granted.add(what);
  }

  async function put(effect: Effect, decision: Asking, signal: AbortSignal, callId?: string): Promise<Ruling> {
    const missing = decision.grants?.filter((what) => !granted.has(what));
    if (missing?.length === 0) return { allowed: true, by: 'user' };
    if (!ask) return unanswered(decision);
    const answer = await ask(
      { callId, effect, reason: decision.reason, always: missing?.map(shown).join(' and ') },
      signal,
    );
    if (answer.choice === 'no') return refused(answer.reason?.trim());
    if (answer.choice === 'always') missing?.forEach(grant);
    return { allowed: true, by: 'user' };
  }

  return {
    get mode() {
      return mode;
    },
    set mode(next) {
      if (next !== mode && [next, mode].includes('read-only')) {
        throw new UserError('Read-only holds for a whole session. Start lcode again, with or without --read-only.');
      }
      mode = next;
    },

    async check(effect, signal, callId) {
      const trusted = effect.kind === 'shell' && trust.has();
      const decision = await decide(effect, { ...policy, mode, trusted, remoteHost: remoteHost() });
      if (decision.verdict === 'allow') return { allowed: true, by: 'policy' };
      if (decision.verdict === 'deny') return { allowed: false, by: 'policy', reason: decision.reason };
      return put(effect, decision, signal, callId);
    },

    confirm: ({ callId, effect, reason, always }, signal) =>
      put(effect, { verdict: 'ask', reason, grants: always ? [always] : undefined }, signal, callId),

    describe: () => [
      `project: ${trust.has() ? 'trusted' : 'not trusted'}`,
      ...policy.deny.texts.map((rule) => `deny: ${rule}`),
      ...policy.allow.texts.map((rule) => `allow: ${rule}`),
      ...[...granted].map((what) => `always, in this session: ${shown(what)}`),
    ],
    revokeGrants: () => granted.clear(),
  };
}

function unanswered({ reason, allowedBy }: Asking): Ruling {
  const remedy = allowedBy ? `${allowedBy} allows it` : 'no flag allows it';
  const next = 'Go on without it, or tell the user.';
  return {
    allowed: false,
    by: 'nobody',
    reason: `Needs approval, and nobody can be asked (${remedy}). ${reason} ${next}`,
  };
}

function refused(why?: string): Ruling {
  const reason = why ? `The user refused, and said: ${why}` : 'The user refused. Do not try it again; ask what to do.';
  return { allowed: false, by: 'user', reason };
}

import type { Effect } from '../core/effect.js';
import { UserError } from '../core/errors.js';
import type { Ask, Permissions, Purpose, Question, Ruling } from '../core/permission.js';
import { oneLine } from '../core/text.js';
import { decide } from './decide.js';
import { type Asking, type Decision, type Policy, TRUST } from './policy.js';

export interface GateOptions {
  policy: Omit<Policy, 'trusted' | 'remoteHost'>;
  /** Of the model in use, which the user can change. */
  remoteHost(): string | undefined;
  trust: { has(): boolean; give(): void };
  /** The grants that outlast a session. */
  saved: { read(): string[]; write(grants: string[]): void };
  /** Absent when there is nobody to ask. */
  ask?: Ask;
}

type Subject = Pick<Question, 'callId' | 'effect' | 'canSave'>;

/** A grant can be for a line with a whole file in it. */
const shown = (grant: string) => oneLine(grant, 200);

/** Adds to the decision what changes during a session: the mode, and the user's answers. */
export function createGate({ policy, remoteHost, trust, saved, ask }: GateOptions): Permissions {
  let { mode } = policy;
  const granted = new Set<string>();
  const forPurpose = new WeakMap<Purpose, string[]>();

  const isGranted = (what: string): boolean => granted.has(what) || saved.read().includes(what);

  function grant(what: string): void {
    if (what === TRUST) trust.give();
    else granted.add(what);
  }

  const decideNow = (effect: Effect): Promise<Decision> =>
    decide(effect, { ...policy, mode, trusted: effect.kind === 'shell' && trust.has(), remoteHost: remoteHost() });

  async function put(about: Subject, decision: Asking, signal: AbortSignal, purpose?: Purpose): Promise<Ruling> {
    const covered = (purpose && forPurpose.get(purpose)) ?? [];
    const missing = decision.grants?.filter((what) => !isGranted(what) && !covered.includes(what));
    if (missing?.length === 0) return { allowed: true, by: 'user' };
    if (!ask) return unanswered(decision);
    const reason = purpose ? `lcode wants this ${purpose.text}. ${decision.reason}` : decision.reason;
    const answer = await ask({ ...about, reason, always: missing?.map(shown).join(' and ') }, signal);
    if (answer.choice === 'no') return refused(answer.reason?.trim());
    if (answer.choice !== 'yes') missing?.forEach(grant);
    if (answer.choice === 'save' && about.canSave)
      saved.write([...saved.read(), ...(missing ?? []).filter((what) => what !== TRUST)]);
    if (purpose) forPurpose.set(purpose, [...covered, ...(missing ?? [])]);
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

    async check(effect, signal, callId, purpose) {
      const decision = await decideNow(effect);
      if (decision.verdict === 'allow') return { allowed: true, by: 'policy' };
      if (decision.verdict === 'deny') return { allowed: false, by: 'policy', reason: decision.reason };
      return put(
        { callId, effect, canSave: decision.grants?.some((what) => what !== TRUST) },
        decision,
        signal,
        purpose,
      );
    },

    async allowsUnasked(effect) {
      const decision = await decideNow(effect);
      if (decision.verdict !== 'ask') return decision.verdict === 'allow';
      return decision.grants?.every(isGranted) ?? false;
    },

    confirm: ({ reason, always, ...about }, signal) =>
      put(about, { verdict: 'ask', reason, grants: always ? [always] : undefined }, signal),

    describe: () => [
      `project: ${trust.has() ? 'trusted' : 'not trusted'}`,
      ...policy.deny.texts.map((rule) => `deny: ${rule}`),
      ...policy.allow.texts.map((rule) => `allow: ${rule}`),
      ...[...granted].map((what) => `always, in this session: ${shown(what)}`),
      ...saved.read().map((what) => `always, in this project: ${shown(what)}`),
    ],
    revokeGrants() {
      granted.clear();
      if (saved.read().length > 0) saved.write([]);
    },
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

import type * as acp from '@agentclientprotocol/sdk';
import { parsePatch } from 'diff';
import type { Entry, ResultEntry } from '../core/entry.js';
import { attempt } from '../core/errors.js';
import type { AgentEvent } from '../core/events.js';
import type { Question } from '../core/permission.js';
import { hasFailed } from '../core/results.js';
import { oneLine } from '../core/text.js';

const KINDS = new Map<string, acp.ToolKind>(
  Object.entries({
    read_file: 'read',
    grep: 'search',
    glob: 'search',
    edit_file: 'edit',
    write_file: 'edit',
    bash: 'execute',
    web_fetch: 'fetch',
    web_search: 'fetch',
  } as const),
);

const content = (text: string) => ({ type: 'text', text }) as const;
const said = (text: string): acp.ToolCallContent => ({ type: 'content', content: content(text) });
export const message = (text: string): acp.SessionUpdate => ({
  sessionUpdate: 'agent_message_chunk',
  content: content(text),
});

/** Editors read Markdown, so the fence is longer than any in the text. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Turns a session's events into the protocol's updates. */
export class Updates {
  #hasStreamed = false;
  #running?: string;

  constructor(private readonly absolute: (path: string) => string) {}

  of(event: AgentEvent): acp.SessionUpdate[] {
    switch (event.type) {
      case 'text':
        this.#hasStreamed = true;
        return [message(event.text)];
      case 'thinking':
        return [{ sessionUpdate: 'agent_thought_chunk', content: content(event.text) }];
      case 'discard':
        return this.#endReply() ? [message('\n\n(That reply was dropped.)\n\n')] : [];
      case 'notice':
        return [message(`\n\n> ${oneLine(event.text, 1000)}\n\n`)];
      case 'activity': {
        const { activity } = event;
        if (activity.kind !== 'running' || activity.callId === this.#running) return [];
        this.#running = activity.callId;
        return [
          {
            sessionUpdate: 'tool_call',
            ...heading(activity.callId, activity.tool, activity.subject),
            status: 'in_progress',
          },
        ];
      }
      case 'entry': {
        const { entry } = event;
        if (entry.type === 'reply') return this.#endReply() || !entry.text ? [] : [message(entry.text)];
        return entry.type === 'request' || entry.type === 'note' ? [] : this.replay(entry);
      }
      default:
        return [];
    }
  }

  replay(entry: Entry): acp.SessionUpdate[] {
    if (entry.type === 'request' || (entry.type === 'note' && entry.from === 'user'))
      return [{ sessionUpdate: 'user_message_chunk', content: content(entry.text) }];
    if (entry.type === 'reply') return entry.text ? [message(entry.text)] : [];
    if (entry.type === 'result') return [this.#result(entry)];
    if (entry.type !== 'plan') return [];
    const entries = entry.steps.map(
      ({ text, done }): acp.PlanEntry => ({
        content: text,
        priority: 'medium',
        status: done ? 'completed' : 'pending',
      }),
    );
    return [{ sessionUpdate: 'plan', entries }];
  }

  #endReply(): boolean {
    const hadStreamed = this.#hasStreamed;
    this.#hasStreamed = false;
    return hadStreamed;
  }

  #result(entry: ResultEntry): acp.SessionUpdate {
    const { callId, name, subject, outcome, diff, text } = entry;
    const path = this.absolute(entry.changed?.[0] ?? subject);
    const hunks = (diff && attempt(() => parsePatch(diff)[0]?.hunks)) || [];
    const side = (lines: string[], sign: string) =>
      lines.flatMap((line) => ([' ', sign].includes(line.charAt(0)) ? line.slice(1) : [])).join('\n');
    const diffs = hunks.map(
      ({ lines }): acp.ToolCallContent => ({
        type: 'diff',
        path,
        oldText: side(lines, '-') || null,
        newText: side(lines, '+'),
      }),
    );
    const call = {
      ...heading(callId, name, subject),
      status: outcome === 'ok' && !hasFailed(entry) ? ('completed' as const) : ('failed' as const),
      content: diffs.length > 0 ? diffs : [said(fenced(text))],
      locations: name.endsWith('_file') ? [{ path, line: hunks[0]?.newStart }] : [],
    };
    return callId === this.#running
      ? { sessionUpdate: 'tool_call_update', ...call }
      : { sessionUpdate: 'tool_call', ...call };
  }
}

function heading(toolCallId: string, name: string, subject: string) {
  return { toolCallId, title: oneLine(`${name} ${subject}`, 200), kind: KINDS.get(name) ?? 'other' };
}

/** The user must see all that they approve, which a title has no room for. */
export function describeQuestion({ effect, reason, callId }: Question): Omit<acp.ToolCallUpdate, 'toolCallId'> {
  const title = callId ? undefined : reason;
  if (effect.kind !== 'write') {
    const text = effect.kind === 'shell' ? effect.command : JSON.stringify(effect, null, 2);
    return { title, content: [said(reason), said(fenced(text))] };
  }
  const [oldText, newText = ''] = [effect.content.before, effect.content.after].map(
    (bytes) => bytes && new TextDecoder().decode(bytes),
  );
  return { title, kind: 'edit', content: [said(reason), { type: 'diff', path: effect.realPath, oldText, newText }] };
}

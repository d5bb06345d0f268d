import { expect } from 'vitest';
import * as z from 'zod';
import { Agent } from '../../src/agent/agent.js';
import { bytesOf } from '../../src/agent/context/token-counter.js';
import { defineTool } from '../../src/core/define-tool.js';
import { ModelError } from '../../src/core/model.js';

import { call, say } from './fake-ollama.js';

export { call, say };
export const done = { text: 'Done.' };
export const write = (path, content) => call('write_file', { path, content });
export const read = (path) => call('read_file', { path });
export const bash = (command) => call('bash', { command });
export const both = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });

const isSummaryRequest = ({ messages }) => messages.at(-1).content.includes('Write a summary');

/**
 * The kernel alone, on a scripted model, with tools that work on `files` in memory.
 * Replies play in order and the last repeats; one can be a function of the request, or an error to throw.
 */
export function harness(replies, options = {}) {
  const { window = 32768, bytesPerToken = 4, pieceLength = 1, files = {}, summary = { text: 'RECAP' } } = options;
  const world = {
    files,
    requests: [],
    summaries: [],
    warmUps: [],
    overflows: 0,
    events: [],
    commands: [],
    audited: [],
  };

  async function* chat(request, signal) {
    const inputTokens = Math.ceil(bytesOf(request) / bytesPerToken);
    if (inputTokens > model.window) {
      world.overflows++;
      throw new ModelError('overflow', 'too long');
    }
    const next = replies[Math.min(world.requests.length, replies.length - 1)];
    const [list, scripted] =
      request.maxTokens === 1
        ? [world.warmUps, {}]
        : isSummaryRequest(request)
          ? [world.summaries, summary]
          : [world.requests, next];
    list.push(structuredClone(request));
    const reply = typeof scripted === 'function' ? await scripted(request, signal) : scripted;
    if (reply instanceof Error) throw reply;
    for (const type of ['thinking', 'text']) {
      const source = reply[type] ?? '';
      const pieces =
        typeof source === 'string' ? (source.match(new RegExp(`.{1,${pieceLength}}`, 'gs')) ?? []) : source;
      for await (const text of pieces) {
        signal.throwIfAborted();
        yield { type, text };
      }
    }
    for (const made of reply.calls ?? []) yield { type: 'call', call: made };
    const usage = { inputTokens: reply.inputTokens ?? inputTokens, outputTokens: 10, readMs: 100, writeMs: 500 };
    if (!reply.unfinished) yield { type: 'end', reason: reply.reason ?? 'stop', usage };
  }

  const model = {
    name: 'scripted',
    window,
    can: { tools: true, thinking: true, vision: false },
    chat,
    ...options.model,
  };
  const memory = {
    prompt: async (maxTokens) => `You are an agent. ${(options.instructions ?? '').slice(0, maxTokens)}`,
    tools: () => [...memoryTools(world, options.shell), ...(options.tools ?? [])],
    onRuling: (...record) => world.audited.push(record),
    onRequest: () => ({
      async beforeRun() {
        const before = { ...files };
        return async () => Object.keys(files).filter((path) => files[path] !== before[path]);
      },
    }),
  };
  const agentOptions = {
    model: () => model,
    think: () => true,
    extensions: [memory, ...(options.extensions?.(model) ?? [])],
    fitOutput: async (text, maxChars) => text.slice(0, maxChars),
    permissions: { mode: 'yolo', check: async (effect) => options.rule?.(effect) ?? { allowed: true, by: 'policy' } },
    maxSteps: options.maxSteps ?? 150,
    controls: { window: '--context', maxSteps: '--max-steps', models: '`lcode models`' },
    emit: (event) => world.events.push(event),
  };
  const entries = options.entries ?? [];
  const agent = new Agent({ entries, append: (entry) => entries.push(entry), close() {} }, agentOptions);
  return Object.assign(world, {
    agent,
    model,
    entries,
    ask: (text = 'Carry on.', signal = new AbortController().signal) => agent.request({ text }, signal),
    shown: () => world.events.flatMap((event) => (event.type === 'text' ? [event.text] : [])).join(''),
    notices: () => world.events.flatMap((event) => (event.type === 'notice' ? [event.text] : [])).join('\n'),
    lastSaid: (step = -1) => world.requests.at(step).messages.at(-1).content,
  });
}

function memoryTools({ files, commands }, shell = () => ({ text: 'ok', exitCode: 0 })) {
  const tool = (name, shape, effect, run) =>
    defineTool({
      name,
      description: name,
      arguments: z.object(shape),
      prepare: async (args) => ({
        effect: effect(args),
        run: async (context) => ({ summary: 'ran', ...(await run(args, context)) }),
      }),
    });
  const text = z.string();
  return [
    tool(
      'read_file',
      { path: text },
      () => ({ kind: 'read' }),
      ({ path }) => ({ text: files[path].toString() }),
    ),
    tool(
      'write_file',
      { path: text, content: text },
      ({ path }) => ({ kind: 'write', path, diff: '', content: {} }),
      ({ path, content }) => {
        files[path] = content;
        return { text: 'Written.' };
      },
    ),
    tool(
      'bash',
      { command: text },
      ({ command }) => ({ kind: 'shell', command }),
      ({ command }, context) => {
        commands.push(command);
        return Promise.resolve(shell(command, context)).then((output) => withTestRun(command, output));
      },
    ),
  ];
}

/** Any command that has "test" in it counts as a test runner. */
function withTestRun(command, output) {
  const ran = /test/.test(command) && [0, 1].includes(output.exitCode) && !/No module/.test(output.text);
  return ran ? { tests: { passed: output.exitCode === 0 }, ...output } : output;
}

/** The order that strict chat templates demand. */
export function expectWellFormed({ messages }) {
  const shape = messages
    .map((message) => (message.role === 'assistant' ? `a${'c'.repeat(message.calls?.length ?? 0)}` : message.role[0]))
    .join('');
  const balanced = shape.replace(/(c+)(t+)/g, (whole, calls, results) =>
    calls.length === results.length ? 'X' : whole,
  );
  expect(balanced).toMatch(/^u(aX)*(au(aX)*)*$/);
}

/** What keeps the server's cache. */
export function expectEachExtendsTheLast(requests) {
  expect(requests.length).toBeGreaterThan(1);
  for (const [i, later] of requests.slice(1).entries()) {
    const { system, tools, messages } = requests[i];
    expect([later.system, later.tools, later.messages.slice(0, messages.length)]).toEqual([system, tools, messages]);
  }
}

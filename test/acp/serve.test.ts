import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { mockServer } from '../mcp/support.js';
import { call, say } from '../support/fake-ollama.js';
import { sent } from '../support/turns.js';
import { BIN, createWorld } from '../support/world.js';

const edit = call('edit_file', { path: 'a.txt', old_string: 'one', new_string: 'two' });
const reading = call('read_file', { path: 'a.txt' });

/** An editor that says yes to everything. `buffers` are its open files, by name. */
async function openEditor(world, buffers = undefined) {
  const child = spawn(process.execPath, [BIN, 'acp'], { cwd: world.home, env: world.env });
  onTestFinished(() => void child.kill());
  const [updates, questions] = [[], []];
  const { agent } = acp
    .client({ name: 'editor' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => {
      questions.push(params);
      return { outcome: { outcome: 'selected', optionId: params.options[0].optionId } };
    })
    .onRequest('fs/read_text_file', ({ params }) => ({ content: buffers[params.path.slice(world.project.length + 1)] }))
    .onRequest(
      'fs/write_text_file',
      ({ params }) => world.write({ [params.path.slice(world.project.length + 1)]: params.content }) && {},
    )
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const fs = { readTextFile: Boolean(buffers), writeTextFile: Boolean(buffers) };
  await agent.request('initialize', { protocolVersion: 1, clientCapabilities: { fs } });
  const place = { cwd: world.project, mcpServers: [] };
  return {
    agent,
    child,
    questions,
    of: (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind),
    start: async (more) => (await agent.request('session/new', { ...place, ...more })).sessionId,
    load: (sessionId) => agent.request('session/load', { ...place, sessionId }),
    prompt: async (sessionId, text) =>
      (await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })).stopReason,
  };
}

test('streams reasoning and text, asks with a diff, and loads the session again', async () => {
  const world = await createWorld({
    files: { 'a.txt': 'one\n' },
    replies: [reading, edit, { thinking: 'Hm.', text: 'Fixed.' }],
  });
  const editor = await openEditor(world);
  const id = await editor.start();
  expect(await editor.prompt(id, 'Go.')).toBe('end_turn');
  const diff = { type: 'diff', path: join(world.project, 'a.txt'), oldText: 'one\n', newText: 'two\n' };
  expect(editor.questions[0].toolCall.content).toContainEqual(diff);
  expect(editor.of('tool_call_update').at(-1)).toMatchObject({ status: 'completed', content: [{ newText: 'two' }] });
  expect(['agent_thought_chunk', 'agent_message_chunk'].map((kind) => editor.of(kind).at(-1).content.text)).toEqual([
    'Hm.',
    'Fixed.',
  ]);
  expect(editor.of('available_commands_update')[0].availableCommands).toContainEqual(
    expect.objectContaining({ name: 'review' }),
  );

  editor.child.stdin.end();
  await expect.poll(() => editor.child.exitCode).toBe(0);
  const later = await openEditor(world);
  await later.load(id);
  expect([later.of('user_message_chunk')[0].content.text, later.of('tool_call').length]).toEqual(['Go.', 2]);
});

test('plans in that mode, and shows the approved plan', async () => {
  const editor = await openEditor(await createWorld({ replies: [say('1. Look.\n2. Leap.'), say('Step 1 done.')] }));
  const sessionId = await editor.start();
  await editor.agent.request('session/set_mode', { sessionId, modeId: 'plan' });
  await editor.prompt(sessionId, 'Go.');
  expect(
    editor
      .of('plan')
      .at(-1)
      .entries.map(({ status }) => status),
  ).toEqual(['completed', 'pending']);
  expect(editor.of('current_mode_update').at(-1).currentModeId).toBe('ask');
});

test("an edit builds on the user's unsaved text", async () => {
  const world = await createWorld({ files: { 'a.txt': 'one\n' }, replies: [reading, edit, say('Fixed.')] });
  const editor = await openEditor(world, { 'a.txt': 'one\nunsaved\n' });
  await editor.prompt(await editor.start(), 'Go.');
  expect(sent(world.server.requests[1])).toContain('unsaved');
  expect(world.read('a.txt')).toBe('two\nunsaved\n');
});

test("a cancel ends the turn, and the editor's MCP servers are offered", async () => {
  const world = await createWorld({ replies: [{ text: new PassThrough({ objectMode: true }) }] });
  const editor = await openEditor(world);
  const sessionId = await editor.start({ mcpServers: [{ name: 'own', ...mockServer(), env: [] }] });
  const turn = editor.prompt(sessionId, 'Go.');
  await expect.poll(() => world.server.requests.length).toBe(1);
  await editor.agent.notify('session/cancel', { sessionId });
  expect(await turn).toBe('cancelled');
  expect(JSON.stringify(world.server.requests[0].tools)).toContain('own__');
});

test('a failure reaches the editor in words', async () => {
  const world = await createWorld();
  world.env.LCODE_MODEL = 'missing';
  await expect((await openEditor(world)).start()).rejects.toThrow(/missing/);
});

import { expect, test } from 'vitest';
import { bash, done, write } from '../support/agent.js';
import { openSession } from '../support/session.js';
import { fromWindows, noticesIn, sent } from '../support/turns.js';

const FILE = '.lcode/hooks.json';
const hooks = (event, command, { matcher, timeout } = {}) =>
  JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command, timeout }] }] } }, null, 2);
const withHook = (text, replies) => openSession({ files: { [FILE]: text }, replies });

test("a hook gets Claude Code's names, and status 2 blocks the call", async () => {
  const hook = fromWindows(hooks('PreToolUse', 'cat > seen.json; echo Frozen. >&2; exit 2', { matcher: 'Edit|Write' }));
  const { session, read, exists, results, project } = await withHook(hook, [
    write('a', "it's $x"),
    bash('touch b'),
    done,
  ]);
  await session.send('Go.');
  expect([exists('a'), exists('b'), results()[0]]).toEqual([false, true, expect.stringContaining('Frozen.')]);
  expect(JSON.parse(read('seen.json'))).toMatchObject({
    session_id: session.id,
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: `${project}/a`, content: "it's $x" },
  });
});

test("undo covers a hook's changes, and its note reaches the model", async () => {
  const command = `echo made > b; echo '{"hookSpecificOutput": {"additionalContext": "Formatted."}}'`;
  const { session, exists, requests } = await withHook(hooks('PostToolUse', command), [write('a', 'x'), done]);
  expect((await session.send('Go.')).filesChanged).toEqual(['a', 'b']);
  expect(sent(requests[1])).toContain('Formatted.');
  await session.undo();
  expect([exists('a'), exists('b')]).toEqual([false, false]);
});

test('a blocked request never reaches the model', async () => {
  const { session, requests } = await withHook(hooks('UserPromptSubmit', '! grep -q hunter2 || exit 2'));
  expect((await session.send('The key is hunter2.')).reason).toContain('A hook blocked');
  await session.send('Hello.');
  expect(requests.map(sent)).toEqual([expect.not.stringContaining('hunter2')]);
});

test.each([
  ['always objects', hooks('Stop', 'exit 2'), 3],
  ['hangs', hooks('UserPromptSubmit', 'sleep 600', { timeout: 0.2 }), 1],
  ['floods', hooks('UserPromptSubmit', 'seq 2000000'), 1],
])('one that %s cannot stall a request', async (_, hook, replies) => {
  const { session, requests } = await withHook(hook);
  expect([(await session.send('Go.')).status, requests.length]).toEqual(['done', replies]);
  expect(sent(requests.at(-1)).length).toBeLessThan(7000);
});

test("a project's hooks run once they are seen and trusted, and ask again when they change", async () => {
  const asked = [];
  const scene = await openSession({ trust: false, files: { [FILE]: hooks('Stop', 'echo 1 >> log') } });
  const ask = async (choice) => {
    const session = await scene.open({ onApproval: async ({ effect }) => asked.push(effect.command) && { choice } });
    await session.send('Go.');
  };
  await scene.session.send('Go.');
  await ask('no');
  expect(scene.exists('log')).toBe(false);
  await ask('yes');
  await ask('no');
  scene.write({ [FILE]: hooks('Stop', 'echo 2 >> log') });
  await ask('no');
  expect(scene.read('log')).toBe('1\n1\n');
  expect(asked.map((text) => /echo (\d)/.exec(text)[1])).toEqual(['1', '1', '2']);
});

test("a broken file is named, and the user's hooks still run", async () => {
  const home = { '.config/lcode/hooks.json': hooks('SessionStart', 'echo On branch main.') };
  const { session, events, requests } = await openSession({ home, files: { [FILE]: '{"hooks": ' } });
  await session.send('Go.');
  expect(noticesIn(events)).toEqual([expect.stringMatching(/\.lcode\/hooks\.json: it is not valid JSON/)]);
  expect(sent(requests[0])).toContain('On branch main.');
});

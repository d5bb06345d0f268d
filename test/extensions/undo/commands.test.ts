import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { entriesInForce } from '../../../src/core/entry.js';
import { bash, say } from '../../support/agent.js';
import { writeFiles } from '../../support/folders.js';
import { openSession } from '../../support/session.js';

/** A session with the least of a screen around it. */
function onScreen(world, session = world.session) {
  const printed = [];
  const ui = { print: (text) => printed.push(text), printDiff: (text) => printed.push(text), setDraft: vi.fn() };
  const l = {
    ...world,
    session,
    ui,
    printed,
    another: async (options) => onScreen(world, await world.open(options)),
    inForce: () => entriesInForce(session.entries).flatMap(({ type, text }) => (type === 'request' ? text : [])),
    async request(text, command) {
      world.server.play([bash(command), say('Done.')]);
      await session.send(text);
    },
    /** What the model is told with the next request. */
    async news() {
      await l.request('Next', 'true');
      return world.server.requests[0].messages.at(-1).content.replace('Next', '').trim();
    },
    /** The answers are the starts of labels to pick, or yes and no. */
    async slash(line, ...answers) {
      const [name, ...words] = line.split(' ');
      const confirm = async () => answers.shift();
      const pick = async (_, choices) => {
        const answer = answers.shift();
        return choices.find(({ label }) => label.startsWith(answer)).value;
      };
      const command = session.commands().find((other) => other.name === name);
      await command.run({ argument: words.join(' '), session, ui: { ...ui, pick, confirm } });
      expect(answers).toEqual([]);
    },
  };
  return l;
}

const open = async (files) => onScreen(await openSession({ files }));

async function afterThreeRequests() {
  const lcode = await open({ a: '0\n', b: '0\n' });
  await lcode.request('First', 'echo 1 > a');
  await lcode.request('Second', 'echo 2 > a');
  await lcode.request('Third', 'echo 3 | tee a b');
  return { ...lcode, files: () => (lcode.read('a') + lcode.read('b')).replaceAll('\n', '') };
}

describe('/undo and /redo', () => {
  test('restore the files, and tell the user and the model', async () => {
    const l = await afterThreeRequests();
    await l.slash('undo');
    expect([l.files(), l.printed]).toEqual(['20', [expect.stringContaining('Undid "Third": restored a, b.')]]);
    await l.slash('redo');
    expect(l.files()).toBe('33');
    expect(await l.news()).toMatch(/undid your changes: restored a, b.*\n.*restored a, b/s);
  });

  test.each([
    ['Change nothing', '3mine'],
    ['Keep', '2mine'],
    ['Overwrite', '20'],
  ])('ask about a conflict: %s', async (answer, files) => {
    const l = await afterThreeRequests();
    writeFiles(l.project, { b: 'mine' });
    await l.slash('undo', answer);
    expect([l.printed[0], l.files()]).toEqual([expect.stringContaining('b: changed since'), files]);
  });

  test('change nothing in a read-only session', async () => {
    const l = await afterThreeRequests();
    await l.session.close();
    const reader = await l.another({ resume: 'latest', settings: { permission_mode: 'read-only' } });
    await expect(reader.slash('undo')).rejects.toThrow('read-only');
    await expect(reader.slash('rewind', 'First', 'Files only')).rejects.toThrow('read-only');
    expect(l.files()).toBe('33');
  });

  test("with two lcodes in a project, each takes its own changes first, and the other's only after a yes", async () => {
    const one = await open({ a: '0\n', b: '0\n' });
    const two = await one.another();
    await one.request('One', 'echo 1 > a');
    await two.request('Two', 'echo 2 > b');
    await one.slash('undo');
    await one.slash('undo', false);
    expect([one.read('a'), one.read('b')]).toEqual(['0\n', '2\n']);
    await one.slash('undo', true);
    expect(one.read('b')).toBe('0\n');
    expect(await two.news()).toContain('restored b');
    expect(await one.news()).not.toContain('restored b');
  });
});

describe('/rewind', () => {
  test.each([
    ['Files and', '10', ['First']],
    ['Conversation', '33', ['First']],
    ['Files only', '10', ['First', 'Second', 'Third']],
  ])('%s', async (answer, files, texts) => {
    const l = await afterThreeRequests();
    await l.slash('rewind', 'Second', answer);
    expect([l.files(), l.inForce()]).toEqual([files, texts]);
    expect(l.ui.setDraft.mock.calls).toEqual(texts.length === 1 ? [['Second']] : []);
    expect((await l.news()).includes('undid')).toBe(answer === 'Files only');
  });

  test('covers requests that only the conversation has forgotten, and one redo brings all back', async () => {
    const l = await afterThreeRequests();
    await l.slash('rewind', 'Third', 'Conversation');
    await l.slash('rewind', 'First', 'Files only');
    expect(l.files()).toBe('00');
    await l.slash('redo');
    expect(l.files()).toBe('33');
    await l.slash('undo');
    expect(l.files()).toBe('20');
  });

  test('leaves the conversation too when the user backs out at a conflict', async () => {
    const l = await afterThreeRequests();
    writeFiles(l.project, { b: 'mine' });
    await l.slash('rewind', 'First', 'Files and', 'Change nothing');
    expect([l.files(), l.inForce()]).toEqual(['3mine', ['First', 'Second', 'Third']]);
  });

  test('refuses when a checkpoint on the way is gone', async () => {
    const l = await afterThreeRequests();
    rmSync(join(l.home, '.local/state/lcode/checkpoints'), { recursive: true });
    await expect(l.slash('rewind', 'Second', 'Files and')).rejects.toThrow('checkpoint of "Second" is gone');
    expect(l.inForce()).toHaveLength(3);
  });
});

test("/diff shows the sum of this session's changes that are in place, and not the user's", async () => {
  const l = await afterThreeRequests();
  await l.slash('undo');
  writeFiles(l.project, { b: 'mine' });
  await l.request('More', String.raw`printf '\0' > bin; chmod 600 a; echo n > new`);
  await l.slash('diff');
  expect(l.printed.at(-1).split('\n')).toEqual([
    ...['diff --git a/a b/a', expect.stringMatching(/^old mode 6/), 'new mode 600'],
    ...['--- a/a', '+++ b/a', '@@ -1,1 +1,1 @@', '-0', '+2'],
    ...['diff --git a/bin b/bin', 'Files /dev/null and b/bin differ (not text, or too much to show)'],
    ...['diff --git a/new b/new', '--- /dev/null', '+++ b/new', '@@ -0,0 +1,1 @@', '+n', ''],
  ]);
});

test('/resume lists a session under the name from /rename, and its changes can be undone', async () => {
  const l = await afterThreeRequests();
  await l.slash('rename Counting up');
  const next = await l.another();
  await expect(next.slash('resume', 'Counting up')).rejects.toThrow('in use by another lcode');
  await l.session.close();
  await next.slash('resume', 'Counting up');
  await next.slash('undo');
  expect([next.inForce().slice(0, 3), l.files()]).toEqual([['First', 'Second', 'Third'], '20']);
});

test('there is nothing to continue in a new folder', async () => {
  const l = await open();
  await expect(l.another({ resume: 'latest' })).rejects.toThrow('no session to continue');
  await expect(l.slash('resume')).rejects.toThrow('no earlier session');
});

test('/export writes Markdown, and never over a file', async () => {
  const l = await open({ 'README.md': 'mine' });
  l.session.record({ type: 'request', text: 'Hello' });
  await l.slash('export "my talk.md"');
  expect(l.read('my talk.md')).toContain('> Hello');
  await expect(l.slash('export README.md')).rejects.toThrow('exists already');
  expect(l.read('README.md')).toBe('mine');
});

test('the home folder is not copied, and the user is told', async () => {
  const world = await open();
  const l = await world.another({ cwd: world.home });
  await l.request('First', 'touch a');
  expect(l.events.filter(({ type }) => type === 'notice')).toMatchObject([
    { text: expect.stringContaining('no copy of the whole home folder') },
  ]);
});

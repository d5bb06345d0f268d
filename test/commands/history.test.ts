import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { openHistory } from '../../src/commands/session/history.js';
import { loadConfig } from '../../src/config/load.js';
import { entriesInForce } from '../../src/core/entry.js';
import { modelOf } from '../support/checkpoints.js';
import { tempFolder, writeFiles } from '../support/folders.js';

/** The history of one lcode, with the least of a session and a screen around it. */
function open(project, home = tempFolder()) {
  const printed = [];
  const config = loadConfig({ cwd: project, env: { HOME: home } });
  const history = openHistory({ config, emit: ({ text }) => printed.push(text) });
  const session = {
    project,
    permissions: { mode: 'ask' },
    log: history.newLog(),
    record: (entry) => session.log.append(entry),
    switchLog(log) {
      session.log.close();
      session.log = log;
    },
  };
  const ui = { print: (text) => printed.push(text), printDiff: (text) => printed.push(text), setDraft: vi.fn() };
  const model = modelOf(history.tracker, project);
  return {
    home,
    history,
    session,
    ui,
    printed,
    read: (name) => readFileSync(join(project, name), 'utf8'),
    inForce: () => entriesInForce(session.log.entries).flatMap((entry) => entry.text ?? []),
    async request(text, command) {
      session.record(model.begin(text));
      session.record({ type: 'result', name: 'bash', changed: await model.run(command) });
      await model.end();
    },
    /** The answers are the starts of labels to pick, or yes and no. */
    async slash(line, ...answers) {
      const [name, ...words] = line.split(' ');
      const confirm = async () => answers.shift();
      const pick = async (_, choices) => {
        const answer = answers.shift();
        return choices.find(({ label }) => label.startsWith(answer)).value;
      };
      const command = history.commands().find((other) => other.name === name);
      await command.run({ argument: words.join(' '), session, ui: { ...ui, pick, confirm } });
      expect(answers).toEqual([]);
    },
  };
}

async function afterThreeRequests() {
  const project = tempFolder({ a: '0\n', b: '0\n' });
  const lcode = open(project);
  await lcode.request('First', 'echo 1 > a');
  await lcode.request('Second', 'echo 2 > a');
  await lcode.request('Third', 'echo 3 | tee a b');
  return { project, ...lcode, files: () => (lcode.read('a') + lcode.read('b')).replaceAll('\n', '') };
}

describe('/undo and /redo', () => {
  test('restore the files, and tell the user and the model', async () => {
    const l = await afterThreeRequests();
    await l.slash('undo');
    expect([l.files(), l.printed]).toEqual(['20', [expect.stringContaining('Undid "Third": restored a, b.')]]);
    expect(l.inForce().at(-1)).toMatch(/undid your changes: restored a, b/);
    await l.slash('redo');
    expect([l.files(), l.inForce().length]).toEqual(['33', 5]);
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
    l.session.permissions.mode = 'read-only';
    await expect(l.slash('undo')).rejects.toThrow('read-only');
    await expect(l.slash('rewind', 'First', 'Files only')).rejects.toThrow('read-only');
    expect(l.files()).toBe('33');
  });

  test("with two lcodes in a project, each takes its own changes first, and the other's only after a yes", async () => {
    const project = tempFolder({ a: '0\n', b: '0\n' });
    const one = open(project);
    const two = open(project, one.home);
    await one.request('One', 'echo 1 > a');
    await two.request('Two', 'echo 2 > b');
    await one.slash('undo');
    await one.slash('undo', false);
    expect([one.read('a'), one.read('b')]).toEqual(['0\n', '2\n']);
    await one.slash('undo', true);
    expect(one.read('b')).toBe('0\n');
    expect(two.history.tracker.takeNews()).toContain('restored b');
    expect(one.history.tracker.takeNews()).toBeUndefined();
  });
});

describe('/rewind', () => {
  test.each([
    ['Files and', '10', ['First']],
    ['Conversation', '33', ['First']],
    ['Files only', '10', ['First', 'Second', 'Third', expect.stringContaining('undid')]],
  ])('%s', async (answer, files, texts) => {
    const l = await afterThreeRequests();
    await l.slash('rewind', 'Second', answer);
    expect([l.files(), l.inForce()]).toEqual([files, texts]);
    expect(l.ui.setDraft.mock.calls).toEqual(texts.length === 1 ? [['Second']] : []);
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
  const next = open(l.project, l.home);
  await expect(next.slash('resume', 'Counting up')).rejects.toThrow('in use by another lcode');
  await l.history.close();
  await next.slash('resume', 'Counting up');
  await next.slash('undo');
  expect([next.inForce().slice(0, 3), l.files()]).toEqual([['First', 'Second', 'Third'], '20']);
});

test('there is nothing to continue in a new folder', async () => {
  const l = open(tempFolder());
  await expect(l.history.openLog('latest')).rejects.toThrow('no session to continue');
  await expect(l.slash('resume')).rejects.toThrow('no earlier session');
});

test('/export writes Markdown, and never over a file', async () => {
  const l = open(tempFolder({ 'README.md': 'mine' }));
  l.session.record({ type: 'request', text: 'Hello' });
  await l.slash('export "my talk.md"');
  expect(l.read('my talk.md')).toContain('> Hello');
  await expect(l.slash('export README.md')).rejects.toThrow('exists already');
  expect(l.read('README.md')).toBe('mine');
});

test('the home folder is not copied, and the user is told', async () => {
  const home = tempFolder({ a: '0' });
  const l = open(home, home);
  await l.request('First', 'rm a');
  expect(l.printed).toEqual([expect.stringContaining('no copy of the whole home folder')]);
});

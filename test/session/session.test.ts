import { describe, expect, test } from 'vitest';
import { bash, done, read, say, write } from '../support/agent.js';
import { openSession } from '../support/session.js';

const userTurns = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ content }) => content);

test('asks through the callback, with the id of the call, and refuses without one', async () => {
  const questions = [];
  const onApproval = async (question) => questions.push(question) && { choice: 'yes' };
  const replies = [write('a', 'x'), done, write('b', 'x'), done];
  const { session, open } = await openSession({ replies, onApproval, settings: { permission_mode: 'ask' } });
  expect((await session.send('One.')).filesChanged).toEqual(['a']);
  expect(questions).toMatchObject([
    { callId: session.entries.find(({ type }) => type === 'result').callId, effect: { path: 'a' } },
  ]);
  expect((await (await open({ onApproval: undefined })).send('Two.')).filesChanged).toEqual([]);
});

test.each([
  [{ context: 'huge' }, /context/],
  [{ colour: 'red' }, /no setting "colour"/],
  [{ without: ['magic'] }, /without must be one of/],
])('refuses the settings %o', async (settings, error) => {
  await expect(openSession({ settings })).rejects.toThrow(error);
});

test('does one thing at a time, stops on abort, and refuses work once closed', async () => {
  const { session, events } = await openSession({ replies: [bash('sleep 60'), done] });
  const running = session.send('Wait.');
  await expect(session.send('Meanwhile.')).rejects.toThrow(/at work/);
  await expect.poll(() => events.some(({ activity }) => activity?.kind === 'running')).toBe(true);
  session.abort();
  expect((await running).status).toBe('interrupted');
  await session.close();
  await expect(session.send('Later.')).rejects.toThrow(/closed/);
});

test('undo and redo move the files, and the model hears of it', async () => {
  const { session, exists, requests } = await openSession({ replies: [write('a', 'x'), done] });
  await session.send('Make it.');
  expect([(await session.undo()).removed, exists('a')]).toEqual([['a'], false]);
  await session.send('And now?');
  expect(userTurns(requests.at(-1)).at(-1)).toMatch(/undid|undone|undo/i);
});

describe('a mark', () => {
  async function marked() {
    const replies = [write('kept', '1'), done, write('a', '1'), done, bash('echo 2 > kept'), done];
    const world = await openSession({ replies });
    await world.session.send('First.');
    const mark = world.session.mark();
    await world.session.send('Second.');
    await world.session.send('Third.');
    return { ...world, mark };
  }

  test('restores the files and the conversation, also for a resumed session', async () => {
    const { session, mark, read, exists, open, requests } = await marked();
    await session.restore(mark);
    expect([read('kept'), exists('a')]).toEqual(['1', false]);
    await session.close();
    await (await open({ resume: session.id })).send('Next.');
    expect(userTurns(requests.at(-1))).toEqual(['First.', 'Next.']);
  });

  test('can be restored again and again', async () => {
    const { session, mark, exists, server, requests } = await marked();
    await session.restore(mark);
    server.replies.push(write('b', '1'), done);
    await session.send('Other.');
    await session.restore(mark);
    await session.send('Next.');
    expect([exists('b'), userTurns(requests.at(-1))]).toEqual([false, ['First.', 'Next.']]);
  });

  test("changes nothing where the user's work would be overwritten", async () => {
    const { session, mark, read, write } = await marked();
    write({ a: 'mine' });
    const logged = session.entries.length;
    expect(await session.restore(mark)).toBeUndefined();
    expect([read('a'), read('kept'), session.entries.length]).toEqual(['mine', '2\n', logged]);
    expect((await session.restore(mark, { onConflict: 'keep' })).kept).toEqual(['a']);
  });

  test('starts a fork that goes its own way', async () => {
    const { session, mark, requests } = await marked();
    const fork = await session.fork(mark);
    await fork.send('Aside.');
    await fork.close();
    await session.send('Fourth.');
    expect(requests.slice(-2).map(userTurns)).toEqual([
      ['First.', 'Aside.'],
      ['First.', 'Second.', 'Third.', 'Fourth.'],
    ]);
    expect(fork.id).not.toBe(session.id);
  });

  test('is refused by another session', async () => {
    const { mark, open } = await marked();
    await expect((await open()).restore(mark)).rejects.toThrow(/belongs to/);
  });
});

test('a file that compaction dropped must be read again before it is overwritten', async () => {
  const replies = [read('a'), done, say('RECAP'), write('a', 'short'), read('a'), write('a', 'new'), done];
  const world = await openSession({ files: { a: 'line\n'.repeat(100) }, replies });
  await world.session.send('Look.');
  await world.session.compact();
  await world.session.send('Change it.');
  expect(world.results()).toEqual([
    expect.stringMatching(/^Error: .*read/is),
    expect.stringMatching(/100\|line$/),
    expect.stringMatching(/^Changed/),
  ]);
});

test("a read-only session still runs the user's own command", async () => {
  const { session } = await openSession({ settings: { permission_mode: 'read-only' } });
  await session.runCommand('echo hi');
  expect(session.entries.find(({ type }) => type === 'result')).toMatchObject({ text: 'hi\n[exit 0]', exitCode: 0 });
});

test('the test command of the settings wins over a guess', async () => {
  const { session, requests } = await openSession({
    files: { 'go.mod': '' },
    replies: [done],
    settings: { test_command: 'just test' },
  });
  await session.send('Hi.');
  expect(requests[0].messages[0].content).toContain('Test command: just test');
});

import { expect, test } from 'vitest';
import { stepsIn, ticked } from '../../src/extensions/plan/steps.js';
import { bash, done, say, write } from '../support/agent.js';
import { openSession } from '../support/session.js';
import { sent, type } from '../support/turns.js';

const PLAN = say('1. Make a.\n2. Make b.');
const ticks = (session) => session.status().checklist?.map(({ done }) => done);

test('only reading runs, whatever is allowed, and the prompt and tools stay the same', async () => {
  const replies = [done, write('a', 'x'), bash('touch b'), bash('npm test'), bash('ls'), PLAN];
  const { session, requests, exists } = await openSession({ replies, settings: { allow: ['bash(touch *)'] } });
  await session.send('Hello.');
  const { refused, commands } = await type(session, '/plan Make two files.');
  expect(refused.map(({ subject }) => subject)).toEqual(['a', 'touch b', 'npm test']);
  expect([commands, exists('a'), exists('b')]).toEqual([[{ command: 'ls', exitCode: 0 }], false, false]);
  expect([requests.at(-1).tools, requests.at(-1).messages[0]]).toEqual([requests[0].tools, requests[0].messages[0]]);
  expect(session.permissions.mode).toBe('plan');
});

test('an approved plan is carried out, and its checklist survives compaction and resuming', async () => {
  const replies = [PLAN, write('a', 'x'), say('Step 1 done.'), say('A summary.'), say('Step 2 is done.')];
  const { session, open, requests } = await openSession({ replies });
  expect((await type(session, '/plan Make two files.', { picks: ['Approve, and edit freely'] })).filesChanged).toEqual([
    'a',
  ]);
  expect([session.permissions.mode, ticks(session)]).toEqual(['auto-edit', [true, false]]);
  expect(sent(requests[1])).toContain('Plan mode is over');
  await session.compact();
  await session.close();
  const resumed = await open({ resume: session.id });
  expect(ticks(resumed)).toEqual([true, false]);
  await resumed.send('Go on.');
  expect(sent(requests.at(-1))).toContain('1. Make a. (done)\n2. Make b.');
  expect(ticks(resumed)).toBeUndefined();
});

test('an edited plan is the one that counts', async () => {
  const { session, requests } = await openSession({ replies: [PLAN, done] });
  await type(session, '/plan Go.', { picks: ['Edit it', 'Approve'], edit: async (text) => text.replace('b.', 'c.') });
  expect(sent(requests[1])).toContain('2. Make c.');
  expect(session.status().checklist[1].text).toBe('Make c.');
});

test('a plan that is sent back changes nothing', async () => {
  const { session, requests } = await openSession({ replies: [PLAN] });
  await type(session, '/plan Go.', { picks: ['Send it back'] });
  expect([session.permissions.mode, requests.length, ticks(session)]).toEqual(['plan', 1, undefined]);
});

test.each([
  ['## Step 1: Read\n- a detail\n## Step 2: Write', ['Read', 'Write']],
  ['- [ ] Read\n- Write\n```\n1. code\n```', ['Read', 'Write']],
  ['Seen:\n1. A\n2. B\n\nPlan:\n1. Read\n2. Write\n3. Test\n\nRisks:\n1. None', ['Read', 'Write', 'Test']],
  ['No steps.', []],
])('finds the steps of %j', (text, steps) => {
  expect(stepsIn(text).map((step) => step.text)).toEqual(steps);
});

test('a range of steps is ticked, and a step that is only named is not', () => {
  const steps = ticked(stepsIn('1. a\n2. b\n3. c'), 'Steps 1-2 are done. Step 3 is next.');
  expect(steps.map(({ done }) => done)).toEqual([true, true, false]);
});

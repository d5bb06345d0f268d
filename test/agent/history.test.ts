import { expect, test } from 'vitest';
import { messagesOf } from '../../src/agent/history.js';
import { expectWellFormed } from '../support/agent.js';

const request = (text, attachments) => ({ type: 'request', id: text, at: '', text, attachments });
const calling = { type: 'reply', text: '', calls: [{ id: 'c', name: 'bash', arguments: {} }] };
const contents = (entries, cut) => messagesOf(entries, cut).map(({ content }) => content);

test('a call that a kill left unanswered gets a result', () => {
  const messages = messagesOf([request('One.'), calling, request('Two.')]);
  expectWellFormed({ messages });
  expect(messages[2].content).toMatch(/^Error: lcode was stopped/);
});

test('a request that a kill left unanswered is not merged with the next', () => {
  expect(contents([request('One.'), request('Two.')])).toEqual(['One.', '...', 'Two.']);
});

test('a note between requests joins the next one, and a result with no call is left out', () => {
  const orphan = { type: 'result', callId: 'x', name: 'bash', text: 'screen only' };
  const note = { type: 'note', from: 'lcode', text: 'The user undid it.' };
  expect(messagesOf([orphan, note, request('Why?')])).toMatchObject([
    { content: 'The user undid it.\n\nWhy?', reminder: false },
  ]);
});

test('what the user typed during the request survives a summary, and attachments are pruned', () => {
  const steering = { type: 'note', from: 'user', text: 'Use tabs.' };
  const entries = [request('Fix it.', [{ name: 'log', text: 'x'.repeat(5000) }]), steering, calling];
  const [first] = contents(entries, { pruneBefore: 2, summary: { text: 'RECAP', before: 2 } });
  expect(first).toMatch(/^--- log ---\nx{160}\n\[.*\]\n\nFix it\.\n\nUse tabs\.\n\nRECAP$/);
});

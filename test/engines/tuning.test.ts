import { once } from 'node:events';
import { expect, test } from 'vitest';
import { UserError } from '../../src/core/errors.js';
import { ModelError } from '../../src/core/model.js';
import { connectTuned } from '../../src/engines/tuning/connect.js';
import { wins } from '../../src/engines/tuning/measure.js';
import { keepTuning, readTuning } from '../../src/engines/tuning/stored.js';
import { done, harness } from '../support/agent.js';
import { extensionContext } from '../support/extension-context.js';

const rounds = (...totals) => totals.map((read) => ({ rewrite: 0, write: 0, read }));

test.each([
  [[80, 82], true],
  [[80, 99], false],
  [[98, 98], false],
  [[50], false],
])('rounds of %j against 100 and 110 win: %s', (totals, expected) => {
  expect(wins(rounds(...totals), rounds(100, 110))).toBe(expected);
});

test.each([
  ['fails to start', undefined],
  ['crashes', () => new ModelError('unreachable', 'Gone.')],
  [
    'stalls',
    (_, signal) => ({
      text: (async function* () {
        yield 'Half';
        await once(signal, 'abort');
        yield '';
      })(),
    }),
  ],
])('a setting under which the server %s is dropped, and the request goes on', async (_, reply) => {
  const { config, emit, notices } = extensionContext();
  keepTuning(config, { draft: 'ngram' });
  async function connect({ settings }) {
    if (settings.draft && !reply) throw new UserError('No such flag.');
    const { model } = harness([settings.draft ? reply : done], { model: { can: { tools: true, streamsCalls: true } } });
    return { model, close: async () => {} };
  }
  const { model } = await connectTuned(connect, config, emit, new AbortController().signal, 50);
  expect(await harness([], { model: { chat: model.chat } }).ask()).toMatchObject({ status: 'done', text: 'Done.' });
  expect([readTuning(config), notices]).toEqual([undefined, [expect.stringContaining('without draft = ngram')]]);
});

import { once } from 'node:events';
import { expect, test } from 'vitest';
import { done } from '../support/agent.js';
import { withAids } from '../support/aids.js';

test('sends the prompt of the coming request, once, before it', async () => {
  const h = withAids([done]);
  h.agent.useIdleTime();
  h.agent.useIdleTime();
  await h.ask();
  const [{ system, tools, think }] = h.requests;
  expect(h.warmUps).toMatchObject([{ system, tools, think }]);
  expect(h.entries.filter(({ type }) => type === 'prompt')).toHaveLength(1);
});

test('sends nothing to another machine', async () => {
  const h = withAids([done], { model: { remoteHost: 'example.com' } });
  h.agent.useIdleTime();
  await h.ask();
  expect(h.warmUps).toEqual([]);
});

test('does not hold up an interrupt', async () => {
  const interrupt = new AbortController();
  async function* chat(_request, signal) {
    setImmediate(() => interrupt.abort());
    yield await once(signal, 'abort');
  }
  const h = withAids([done], { model: { chat } });
  h.agent.useIdleTime();
  expect((await h.ask('Go.', interrupt.signal)).status).toBe('interrupted');
  h.agent.close();
});

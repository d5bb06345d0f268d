import { getEventListeners, once } from 'node:events';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { freePort } from '../../support/loopback.js';
import { ask, connect, fakeApi, fakeModel, json } from '../api-support.js';

const KEY = 'own-secret-key';
const failure = (message, status, headers) => json({ error: { message } }, status, headers);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe.each(['openai', 'anthropic'])('%s', (provider) => {
  const settings = { provider, model: 'fake', env: { LCODE_API_KEY: KEY } };

  test.each([
    [408, 'Request timed out', 'transient'],
    [429, 'Too many tokens a minute', 'transient'],
    [529, 'Overloaded', 'transient'],
    [429, 'insufficient_quota', 'fatal'],
    [400, 'Unknown role', 'fatal'],
    [400, "This model's maximum context length is 16384 tokens.", 'overflow'],
    [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'overflow'],
    [400, 'Failed to initialize samplers: failed to parse grammar', 'bad-schema'],
    [400, 'tools.3.custom.input_schema: JSON schema is invalid', 'bad-schema'],
    [500, 'Failed to parse input at pos 12: maximum context length', 'bad-call'],
    [200, 'boom', 'transient'],
  ])('status %i with "%s" is %s, and is not retried here', async (status, message, kind) => {
    const { model, chats } = await fakeModel([failure(message, status)], settings);
    await expect(ask(model)).rejects.toMatchObject({ kind, message: expect.stringContaining(message) });
    expect(chats).toHaveLength(1);
  });

  test.each([{ object: 'error', message: 'No good' }, { detail: 'No good' }, { error: 'No good' }])(
    'finds the words in %j',
    async (body) => {
      await expect(ask((await fakeModel([json(body, 400)], settings)).model)).rejects.toThrow(/: No good$/);
    },
  );

  test('passes on the wait that the server asks for', async () => {
    const waits = [
      { 'retry-after': '7' },
      { 'retry-after-ms': '250', 'retry-after': '1' },
      { 'retry-after': new Date(0).toUTCString() },
      {},
    ];
    const { model } = await fakeModel(
      waits.map((headers) => failure('Busy', 429, headers)),
      settings,
    );
    for (const retryAfterMs of [7000, 250, 0, undefined])
      await expect(ask(model)).rejects.toMatchObject({ retryAfterMs });
  });

  test('a refused key is final, and is not quoted', async () => {
    const { model } = await fakeModel([failure(`Wrong key ${KEY}.`, 401)], settings);
    const message = expect.stringMatching(/Wrong key \[key\]\. Check the key in LCODE_API_KEY\.$/);
    await expect(ask(model)).rejects.toMatchObject({ kind: 'fatal', message });
  });

  test('follows no redirect', async () => {
    const elsewhere = await fakeApi([json({})]);
    const redirect = json({}, 307, { location: `${elsewhere.url}/v1/messages` });
    const { model } = await fakeModel([redirect], settings, { '/v1/models': redirect });
    await expect(ask(model)).rejects.toMatchObject({ kind: 'fatal', message: expect.stringContaining(elsewhere.url) });
    expect(elsewhere.seen).toEqual([]);
  });

  test.each([[{}], [{ LCODE_API_KEY: KEY }]])(
    "sends only the key in %j, and nothing from the SDK's variables",
    async (env) => {
      const elsewhere = await fakeApi([json({})]);
      const maker = provider.toUpperCase();
      for (const name of ['API_KEY', 'AUTH_TOKEN', 'ORG_ID']) vi.stubEnv(`${maker}_${name}`, 'from-the-sdk');
      vi.stubEnv(`${maker}_CUSTOM_HEADERS`, 'x-extra: from-the-sdk');
      vi.stubEnv(`${maker}_BASE_URL`, elsewhere.url);
      const { model, seen } = await fakeModel([failure('Seen', 400)], { ...settings, env });
      await expect(ask(model)).rejects.toThrow('Seen');
      const { authorization, 'x-api-key': apiKey } = seen.at(-1).headers;
      const key = env.LCODE_API_KEY;
      expect([authorization, apiKey]).toEqual([key && `Bearer ${key}`, provider === 'anthropic' ? key : undefined]);
      expect(JSON.stringify(seen)).not.toMatch(/from-the-sdk|stainless|unused/);
      expect(elsewhere.seen).toEqual([]);
    },
  );

  test.each(['before', 'after'])(
    'outlasts an hour of silence %s the headers, and an abort closes the socket',
    async (when) => {
      let arrive;
      const arrived = new Promise((resolve) => {
        arrive = resolve;
      });
      const { model } = await fakeModel([arrive], settings);
      vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
      const controller = new AbortController();
      const outcome = ask(model, {}, controller.signal).catch((error) => error);
      const response = await arrived;
      if (when === 'after') await new Promise((resolve) => response.write(': ping\n\n', resolve));
      for (let minute = 0; minute < 60; minute++) await vi.advanceTimersByTimeAsync(60_000);
      expect(await Promise.race([outcome, 'waiting'])).toBe('waiting');
      controller.abort(new Error('Stopped'));
      await once(response, 'close');
      expect(await outcome).toBe(controller.signal.reason);
    },
  );

  test("leaves no listener on the caller's signal", async () => {
    const { signal } = new AbortController();
    await expect(ask((await fakeModel([failure('Seen', 400)], settings)).model, {}, signal)).rejects.toThrow('Seen');
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  test('a connection that breaks is worth another try', async () => {
    const { model } = await fakeModel([(response) => response.write(': ping\n\n', () => response.destroy())], settings);
    await expect(ask(model)).rejects.toMatchObject({ kind: 'transient' });
  });

  test('a server that is not running is named', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    await expect(connect(url, settings)).rejects.toThrow(`Cannot reach ${url} (ECONNREFUSED)`);
  });
});

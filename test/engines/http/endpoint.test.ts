import { expect, test } from 'vitest';
import { resolveEndpoint } from '../../../src/engines/http/endpoint.js';

const MAKERS = { OPENAI_API_KEY: 'openai-key', ANTHROPIC_API_KEY: 'anthropic-key' };
const ALL = { ...MAKERS, LCODE_API_KEY: ' own-key\n' };

test.each([
  ['openai', undefined, ALL, 'openai-key'],
  ['anthropic', undefined, ALL, 'anthropic-key'],
  ['openai', 'https://API.openai.com/v1', MAKERS, 'openai-key'],
  ['openai', 'https://models.example/v1', ALL, 'own-key'],
  ['openai', 'https://models.example/v1', MAKERS, undefined],
  ['openai', 'https://api.openai.com.example/v1', MAKERS, undefined],
  ['openai', 'http://api.openai.com/v1', MAKERS, undefined],
  ['anthropic', 'http://127.0.0.1:8080', MAKERS, undefined],
])('picks the key for %s at %s (case %#)', (api, url, env, key) => {
  expect(resolveEndpoint(api, url, env).key).toBe(key);
});

test.each([
  ['openai', 'http://127.0.0.1:8080', 'http://127.0.0.1:8080/v1'],
  ['openai', 'http://127.0.0.1:8080/v1/chat/completions/', 'http://127.0.0.1:8080/v1'],
  ['openai', 'https://models.example/api/v4/', 'https://models.example/api/v4'],
  ['anthropic', 'https://models.example/anthropic', 'https://models.example/anthropic/v1'],
  ['anthropic', 'https://models.example/v1/messages', 'https://models.example/v1'],
])('reads the %s address %s', (api, pasted, url) => expect(resolveEndpoint(api, pasted, {}).url).toBe(url));

test('names a host that is not this machine', () => {
  expect(resolveEndpoint('openai', 'http://gpu.example:8000', {}).remoteHost).toBe('gpu.example:8000');
  expect(resolveEndpoint('openai', 'http://localhost:8000', {}).remoteHost).toBeUndefined();
});

test.each([
  [undefined, { LCODE_API_KEY: 'own-key' }, /--base-url.*OPENAI_API_KEY/],
  ['http://me:secret@localhost/v1', {}, /LCODE_API_KEY/],
  ['http://localhost/v1', { LCODE_API_KEY: 'a\nb' }, /LCODE_API_KEY holds/],
])('refuses %s with %j', (url, env, message) => expect(() => resolveEndpoint('openai', url, env)).toThrow(message));

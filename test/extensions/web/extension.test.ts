import { expect, test } from 'vitest';
import { web } from '../../../src/extensions/web/index.js';
import { extensionContext } from '../../support/extension-context.js';

const offered = (context) => (web(context).tools?.() ?? []).map(({ name }) => name).join(' ');

test.each([
  ['by default', {}, 'web_fetch'],
  ['with a key that happens to be set', { env: { BRAVE_API_KEY: 'k' } }, 'web_fetch'],
  ['with a search service', { flags: { web_search: 'brave' }, env: { BRAVE_API_KEY: 'k' } }, 'web_fetch web_search'],
  ['with a SearXNG address', { flags: { web_search_url: 'http://127.0.0.1:8888' } }, 'web_fetch web_search'],
  ['when off', { flags: { web: 'off', web_search_url: 'http://127.0.0.1:8888', permission_mode: 'yolo' } }, ''],
  ['when denied', { flags: { deny: ['web'] } }, ''],
  ['with nobody to ask', { interactive: false, flags: { permission_mode: 'auto-edit' } }, ''],
  ['unattended in yolo', { interactive: false, flags: { permission_mode: 'yolo' } }, 'web_fetch'],
  ['unattended and allowed', { interactive: false, flags: { web: 'allow' } }, 'web_fetch'],
  ['unattended with a rule', { interactive: false, flags: { allow: ['web(docs.test)'] } }, 'web_fetch'],
])('the tools %s', (_, options, names) => {
  expect(offered(extensionContext(options))).toBe(names);
});

test('a search service without its key is left out, with the remedy', () => {
  const context = extensionContext({ flags: { web_search: 'tavily' } });
  expect(offered(context)).toBe('web_fetch');
  expect(context.notices).toEqual(['Web search is off: web_search = "tavily" needs a key in TAVILY_API_KEY.']);
});

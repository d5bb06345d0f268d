import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { searchService } from '../../../src/extensions/web/search-services.js';
import { webSearchTool } from '../../../src/extensions/web/search-tool.js';
import { serve } from '../../support/loopback.js';
import { runTool } from '../../support/run-tool.js';

const KEYS = { OLLAMA_API_KEY: 'o-key', BRAVE_API_KEY: 'b-key', TAVILY_API_KEY: 't-key' };
const HIT = { title: 'Title', url: 'https://docs.test/' };
const QUERY = 'a&b c';

/** The tool of a service, with a loopback server in its maker's place. */
async function standIn(name, answer, status = 200, headers = {}) {
  const requests = [];
  const url = await serve(async (request, response) => {
    requests.push({ line: `${request.method} ${request.url}`, headers: request.headers, body: await text(request) });
    response.writeHead(status, headers).end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });
  const service = searchService(name, url, KEYS);
  const tool = webSearchTool({ ...service, url: url + new URL(service.url).pathname });
  return { requests, search: () => runTool(tool, { query: QUERY }) };
}

// The answers are composed from each service's documented format.
const results = { results: [{ ...HIT, content: 'Some\ntext' }] };
const posted = JSON.stringify({ query: QUERY, max_results: 5 });
test.each([
  ['searxng', results, { line: 'GET /search?q=a%26b+c&format=json' }],
  ['ollama', results, { line: 'POST /api/web_search', body: posted, headers: { authorization: 'Bearer o-key' } }],
  ['tavily', results, { line: 'POST /search', body: posted, headers: { authorization: 'Bearer t-key' } }],
  [
    'brave',
    { web: { results: [{ ...HIT, description: 'Some text' }] } },
    {
      line: 'GET /res/v1/web/search?q=a%26b+c&count=5&text_decorations=false',
      headers: { 'x-subscription-token': 'b-key' },
    },
  ],
])('searches through %s', async (name, answer, request) => {
  const { search, requests } = await standIn(name, answer);
  const output = await search();
  expect(requests).toMatchObject([request]);
  expect(output.text).toMatch(/^\[Untrusted .*\nTitle\nhttps:\/\/docs.test\/\nSome text$/);
  expect(output.effect).toEqual({ kind: 'web', target: QUERY, host: '127.0.0.1' });
});

test("a key goes to its maker's host whatever web_search_url says", () => {
  const hosts = ['ollama', 'brave', 'tavily'].map(
    (name) => new URL(searchService(name, 'http://other.test', KEYS).url).host,
  );
  expect(hosts).toEqual(['ollama.com', 'api.search.brave.com', 'api.tavily.com']);
});

test.each(['http://me:p%40ss@s.test/x', 'http://me:p%40ss@s.test/x/', 'http://me:p%40ss@s.test/x/search'])(
  'SearXNG at %s',
  (url) => {
    const headers = { authorization: `Basic ${btoa('me:p@ss')}` };
    expect(searchService('searxng', url, {})).toMatchObject({ url: 'http://s.test/x/search', headers });
  },
);

test('follows no redirect with the key', async () => {
  const { search, requests } = await standIn('brave', '', 307, { location: '/elsewhere' });
  await expect(search()).rejects.toThrow('HTTP status 307');
  expect(requests).toHaveLength(1);
});

test.each([
  ['searxng', '', 403, 'search.formats'],
  ['tavily', '', 401, 'Check TAVILY_API_KEY'],
  ['searxng', '<html>', 200, 'did not answer with search results'],
])('%s answering "%s" with %d names the remedy', async (name, answer, status, remedy) => {
  await expect((await standIn(name, answer, status)).search()).rejects.toThrow(remedy);
});

test('keeps five short results', async () => {
  const { search } = await standIn('ollama', { results: Array(30).fill({ ...HIT, content: 'word '.repeat(5000) }) });
  const output = await search();
  expect(output.summary).toBe('5 results');
  expect(output.text.length).toBeLessThan(2500);
});

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { serve } from '../support/loopback.js';
import { createWorld } from '../support/world.js';

/** Runs lcode with every service's key set, and gives all that it connected to or looked up. */
async function contactsOf(world, args) {
  const NETWORK_LOG = join(world.home, 'network.log');
  const NODE_OPTIONS = `--import=${pathToFileURL('test/fixtures/record-network.mjs')}`;
  for (const maker of ['OPENAI', 'ANTHROPIC', 'OLLAMA', 'BRAVE', 'TAVILY']) world.env[`${maker}_API_KEY`] = 'key';
  Object.assign(world.env, { NETWORK_LOG, NODE_OPTIONS });
  expect(await world.lcode(args)).toMatchObject({ code: 0 });
  return [...new Set(world.read(NETWORK_LOG).trim().split('\n'))];
}

test('a default session connects to the model server alone', async () => {
  const other = await serve((_, response) => response.end('page'));
  const world = await createWorld({
    files: { 'a.txt': 'one\n', '.mcp.json': JSON.stringify({ mcpServers: { theirs: { url: other } } }) },
    replies: [
      call('read_file', { path: 'a.txt' }),
      call('web_fetch', { url: other }),
      say(`See ![a chart](${other}).`),
    ],
  });
  expect(await contactsOf(world, ['-p', `Read a.txt and ${other}`])).toEqual([new URL(world.server.url).host]);
  expect(world.results()).toEqual([expect.stringContaining('one'), expect.stringMatching(/^Error:/)]);
});

test('even in yolo a private address is not fetched unasked, while the configured search service is reached', async () => {
  const page = await serve((_, response) => response.end('page'));
  const search = await serve((_, response) => response.end('{"results": [{"title": "Found"}]}'));
  const world = await createWorld({
    files: { '.lcode/config.toml': `web_search_url = "${search}"\n` },
    replies: [call('web_fetch', { url: page }), call('web_search', { query: 'words' }), say('Done.')],
  });
  const contacts = await contactsOf(world, ['-p', '--yolo', '--trust', 'Look it up']);
  expect(contacts).toEqual([world.server.url, search].map((url) => new URL(url).host));
  expect(world.results()).toEqual([expect.stringMatching(/^Error:.*private/s), expect.stringContaining('Found')]);
});

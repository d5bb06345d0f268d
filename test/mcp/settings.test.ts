import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCatalog } from '../../src/mcp/catalog.js';
import { parseServer, targetOf } from '../../src/mcp/settings.js';
import { readServerEntries, writeServerEntry } from '../../src/mcp/settings-file.js';
import { tempFolder } from '../support/folders.js';

const fileWith = (text) => join(tempFolder({ 'mcp.json': text }), 'mcp.json');
const variable = (inner) => `\${${inner}}`;
const URL = 'https://mcp.test/';

test.each([
  ['a byte-order mark and CRLF', '\ufeff{\r\n"mcpServers": {"a": {"command": "x"}}\r\n}\r\n'],
  ['comments and trailing commas', '{ // mine\n"mcpServers": {"a": {"command": "x",},},}'],
  ["VS Code's key", '{"servers": {"a": {"command": "x"}}, "inputs": []}'],
  ['no wrapper', '{"a": {"command": "x"}}'],
  ["opencode's form", '{"mcp": {"a": {"type": "local", "command": ["x"], "environment": {}}}}'],
  ['another spelling', '{"MCP_Servers": {"a": {"Command": "x"}}}'],
])('reads a file with %s', (_, text) => {
  expect(parseServer(readServerEntries(fileWith(text)).a, {})).toMatchObject({ type: 'stdio', command: 'x', args: [] });
});

test.each([
  ['{\n"mcpServers": {\n"a" 1}}', 'line 3, is not valid JSON'],
  ['[]', 'does not hold an object'],
  ['{"a": {"b": "x"}}', 'has no "mcpServers" object'],
  [Buffer.from('{"\xe9": 1}', 'latin1'), 'UTF-8'],
])('refuses %j', (text, message) => {
  expect(() => readServerEntries(fileWith(text))).toThrow(message);
});

test('takes a number in quotes', () => {
  const entry = { url: URL, timeoutSeconds: '30', oauth: { callbackPort: variable('PORT') } };
  expect(parseServer(entry, { PORT: '8123' })).toMatchObject({ timeoutSeconds: 30, oauth: { callbackPort: 8123 } });
});

test('fills in variables once, and shows none of their values', () => {
  const args = [variable('A'), variable('NONE:-a b'), variable('env:A'), variable('B'), '$A', 8080];
  const entry = { command: 'x', args, env: { KEY: `k-${variable('A')}` } };
  expect(parseServer(entry, { A: '$&', B: variable('A') })).toMatchObject({
    args: ['$&', 'a b', '$&', variable('A'), '$A', '8080'],
    env: { KEY: 'k-$&' },
  });
  expect(targetOf(entry)).toBe(`x ${args.join(' ')}`);
});

test.each([
  [{ url: URL }, 'http'],
  [{ serverUrl: URL, type: 'streamable-http' }, 'http'],
  [{ url: URL, type: 'SSE' }, 'sse'],
  [{ url: URL, disabled: true }, undefined],
  [{ url: URL, enabled: 'false' }, undefined],
])('%j has the transport %s', (entry, type) => {
  expect(parseServer(entry, {})?.type).toBe(type);
});

test.each([
  [{}, 'either a "command" or a "url"'],
  ['npx server', 'must be an object'],
  [{ command: 'x', args: '-y' }, '"args" must be a list'],
  [{ url: 'ws://mcp.test' }, '"url" must start with http'],
  [{ command: variable('TOOL') }, 'TOOL is not set'],
  [{ url: URL, headers: { Authorization: 'a\nb' } }, '"headers.Authorization" must be one line'],
  [{ url: URL, disabled: 'yes' }, '"disabled" must be true or false'],
])('%j is refused', (entry, message) => {
  expect(() => parseServer(entry, {})).toThrow(message);
});

test('an edit keeps the rest of a file, its indentation and its line ends', async () => {
  const text = '{\r\n\t"other": 1,\r\n\t"mcpServers": {\r\n\t\t"a": {}\r\n\t}\r\n}\r\n';
  const path = fileWith(text);
  writeServerEntry(path, 'b', { command: 'x' });
  expect(readServerEntries(path)).toEqual({ a: {}, b: { command: 'x' } });
  writeServerEntry(path, 'b');
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test.each(['{ // mine\n}', '{"mcpServers": {'])('an edit leaves %j alone', async (text) => {
  const path = fileWith(text);
  expect(() => writeServerEntry(path, 'b', {})).toThrow(path);
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test("a new file is for the user's eyes alone", async () => {
  const path = join(tempFolder(), 'new', 'mcp.json');
  writeServerEntry(path, 'a', {});
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test.each([...readCatalog('data/mcp-catalog.toml')])('the catalog entry %s is valid', (_, { server }) => {
  expect(parseServer(server, { HOME: '/home', BRAVE_API_KEY: 'k', GITHUB_TOKEN: 't' })).toBeDefined();
});

test("takes ~ for the home folder, and other clients' lists of tools", () => {
  const entry = { command: ['~/bin/x', '--root=~/notes', 'a~/b', '{env:KEY}'], tools: ['*'] };
  const { command, args, includeTools } = parseServer(entry, { HOME: '/home/a', KEY: 'k' });
  expect([command, args, includeTools]).toEqual(['/home/a/bin/x', ['--root=/home/a/notes', 'a~/b', 'k'], undefined]);
});

test('an entry is added to a file with no wrapper in that form', () => {
  const path = fileWith('{"a": {"command": "x"}}');
  writeServerEntry(path, 'b', { command: 'y' });
  expect(Object.keys(JSON.parse(readFileSync(path, 'utf8')))).toEqual(['a', 'b']);
});

test.each([
  [['search'], ['search']],
  [{ search: { approve: true } }, undefined],
  [[{ name: 'search' }], undefined],
])('takes %j under "tools" for %j', (tools, included) => {
  expect(parseServer({ command: 'x', tools }, {}).includeTools).toEqual(included);
});

import { expect, test } from 'vitest';
import { deferredTools } from '../../src/mcp/deferred.js';
import { toolsOf } from '../../src/mcp/tools.js';
import { runTool } from '../support/run-tool.js';

const server = (name, tools) => ({
  name,
  offer: {
    tools: Object.entries(tools).map(([tool, description]) => ({
      name: tool,
      description,
      parameters: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
    })),
  },
});
const tools = toolsOf([
  server('notes', { find: 'Search the notes', list: 'List the notes' }),
  server('tracker', {
    list: 'List the issues',
    createIssue: 'Open a new one',
    add_issue_comment: 'Comment on an issue',
  }),
]);
const [search, call] = deferredTools(tools);

test('the search tool names what there is', () => {
  expect(search.description).toContain('notes: find, list; tracker: list, createIssue, add_issue_comment');
});

test('a search gives the best match first, with its arguments', async () => {
  const { text, effect } = await runTool(search, { query: 'create issues' });
  expect(text.split('\n\n')[1]).toMatch(/^tracker__createIssue: Open a new one\narguments: .*"required":\["id"\]/);
  expect(effect).toEqual({ kind: 'read' });
});

test('a search that finds nothing lists the names', async () => {
  expect((await runTool(search, { query: 'weather' })).text).toContain('notes__find, notes__list, tracker__list');
});

test.each([
  { tool: 'notes__find', arguments: { id: 1 } },
  { tool: 'notes.find', arguments: '{"id": 1}' },
  { tool: 'find', id: 1 },
])('%j asks approval for the real tool', async (args) => {
  expect((await call.prepare(args)).effect).toEqual({
    kind: 'mcp',
    server: 'notes',
    tool: 'find',
    arguments: { id: 1 },
  });
});

test.each([
  [{ tool: 'list', arguments: { id: 1 } }, 'Did you mean notes__list or tracker__list?'],
  [{ tool: 'weather' }, 'Find one with mcp_search.'],
  [{ tool: 'find', arguments: {} }, 'find needs id'],
  [{ tool: 'find', arguments: '{"id' }, 'must be a JSON object'],
])('%j is refused', async (args, message) => {
  await expect(call.prepare(args)).rejects.toThrow(message);
});

test('names are made safe, short and distinct', () => {
  const long = 'x'.repeat(80);
  const names = toolsOf([server('my notes', { 'a.b': '', 'a/b': '', [long]: '', [`${long}y`]: '' })]).map(
    ({ name }) => name,
  );
  expect(names.slice(0, 2)).toEqual(['my_notes__a_b', 'my_notes__a_b_2']);
  expect(new Set(names).size).toBe(4);
  expect(names.every((name) => /^\w{1,64}$/.test(name))).toBe(true);
});

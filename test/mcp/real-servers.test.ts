import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mcpSession, NEVER, realServer } from './support.js';

test('server-filesystem reads and writes in the project', async () => {
  const { call, config } = mcpSession({ fs: realServer('server-filesystem', '.') }, { files: { 'a.txt': 'one\n' } });
  const path = join(config.project, 'a.txt');
  expect((await call('fs__read_text_file', { path })).text).toBe('one\n');
  await call('fs__edit_file', { path, edits: [{ oldText: 'one', newText: 'two' }] });
  expect(readFileSync(path, 'utf8')).toBe('two\n');
  await expect(call('fs__read_text_file', { path: `${path}.none` })).rejects.toThrow('ENOENT');
});

test("server-everything's tools, pictures, questions, resources and prompts", async () => {
  const { call, mcp, slash, names } = mcpSession({ all: realServer('server-everything', 'stdio') });
  expect((await call('all__get-sum', { a: 2, b: 3 })).text).toContain('5');
  await expect(call('all__get-sum', { a: 'two', b: 3 })).rejects.toThrow(/expected number/);
  expect((await call('all__get-tiny-image')).images).toMatchObject([{ mediaType: 'image/png' }]);

  await expect.poll(names).toContain('all__trigger-elicitation-request');
  const declined = await call('all__trigger-elicitation-request');
  expect(declined.text).toContain("The server's question went unanswered");
  expect(declined.asked).toEqual([]);

  const name = mcp.mentionNames().find((one) => one.endsWith('/architecture.md'));
  expect(await mcp.attach(name, { signal: NEVER })).toMatchObject({
    name,
    text: expect.stringContaining('Architecture'),
  });
  expect((await mcp.attach('all:demo://resource/dynamic/text/1', { signal: NEVER })).text).toContain('Resource 1');
  expect(await mcp.attach('src/all.ts', { signal: NEVER })).toBeUndefined();

  expect(await slash('all:args-prompt', '"New York" New York State')).toContain('New York, New York State');
  await expect(slash('all:args-prompt')).rejects.toThrow('/all:args-prompt <city> [state]');
});

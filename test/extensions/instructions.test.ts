import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { done, read } from '../support/agent.js';
import { writeFiles } from '../support/folders.js';
import { openSession } from '../support/session.js';
import { fromWindows, noticesIn, sent, type } from '../support/turns.js';

async function promptOf(scene, folder = '.') {
  const { open, project, requests, events } = await openSession(scene);
  const session = await open({ cwd: join(project, folder) });
  await session.send('Hello.');
  return { prompt: requests[0].messages[0].content, session, events };
}

test("the user's come first, then each from the repository's root down", async () => {
  const files = {
    '.git/HEAD': '',
    'AGENTS.md': 'ROOT',
    'CLAUDE.md': 'SECOND',
    'a/claude.md': fromWindows('MIDDLE\nRULE'),
    'a/b/CLAUDE.local.md': 'LOCAL',
  };
  const { prompt, session } = await promptOf({ files, home: { '.config/lcode/AGENTS.md': 'MINE' } }, 'a/b');
  expect(prompt).toMatch(/MINE.*ROOT.*\nMIDDLE\nRULE.*LOCAL/s);
  expect(prompt).not.toContain('SECOND');
  expect(JSON.stringify(await session.contextUse())).toContain('../../AGENTS.md');
});

test("the root's deny rules and package manager hold in a package", async () => {
  const files = {
    '.git/HEAD': '',
    '.lcode/config.toml': 'deny = ["read(*.csv)"]',
    'pnpm-lock.yaml': '',
    'a/package.json': '{"scripts": {"test": "vitest"}}',
    'a/pay.csv': '1',
  };
  const { prompt, session } = await promptOf({ files, replies: [done, read('pay.csv'), done] }, 'a');
  expect(prompt).toContain('pnpm test');
  expect((await session.send('Look.')).refused).toMatchObject([{ subject: 'pay.csv' }]);
});

test('imports are followed once, but not out of the project, to a secret, or from code', async () => {
  const files = {
    'AGENTS.md': '@docs/a.md @../home/private.md @~/private.md @.env @link.md `@quoted.md`',
    'docs/a.md': 'FIRST @b.md',
    'docs/b.md': 'NEXT @a.md',
    '.env': 'LEAK',
    'quoted.md': 'LEAK',
  };
  const { session, project, requests } = await openSession({ files, home: { 'private.md': 'LEAK' } });
  symlinkSync('../home/private.md', join(project, 'link.md'));
  await session.send('Hello.');
  expect(sent(requests[0]).match(/FIRST|NEXT|LEAK/g)).toEqual(['FIRST', 'NEXT']);
});

test("a folder's own are sent once, when the model first touches it", async () => {
  const files = { 'app/AGENTS.md': 'NESTED', 'app/x/a.js': '1', 'app/b.js': '2' };
  const { session, requests } = await openSession({ files, replies: [read('app/x/a.js'), read('app/b.js'), done] });
  await session.send('Hello.');
  expect(requests.map((request) => sent(request).split('NESTED').length - 1)).toEqual([0, 1, 1]);
});

test('a long file is cut at a section, and the user is told', async () => {
  const text = Array.from({ length: 200 }, (_, i) => `# Part ${i}\n${'word '.repeat(40)}END\n`).join('');
  const { prompt, events } = await promptOf({ files: { 'AGENTS.md': text } });
  expect(prompt).toContain('END\n[read AGENTS.md for the rest]');
  expect(noticesIn(events)).toEqual([expect.stringContaining('AGENTS.md is too long')]);
});

test("/remember adds a line in the file's own form, and keeps the prompt as it is", async () => {
  const { session, read, home, requests } = await openSession({ files: { 'CLAUDE.md': fromWindows('Old\nrules') } });
  await session.send('Hello.');
  await type(session, '/remember Use tabs.', { picks: ['This project'] });
  await type(session, '/remember Be brief.', { picks: ['All my projects'] });
  await session.send('Again.');
  expect(read('CLAUDE.md')).toBe(fromWindows('Old\nrules\n- Use tabs.\n'));
  expect(read(join(home, '.config/lcode/AGENTS.md'))).toBe('- Be brief.\n');
  expect(requests[1].messages[0]).toEqual(requests[0].messages[0]);
  expect(sent(requests[1])).toContain('Use tabs.');
});

test('/remember does not write through a link out of the project', async () => {
  const { session, project, home } = await openSession();
  writeFiles(home, { '.bashrc': '' });
  symlinkSync(join(home, '.bashrc'), join(project, 'AGENTS.md'));
  await expect(type(session, '/remember x', { picks: ['This project'] })).rejects.toThrow('outside the project');
});

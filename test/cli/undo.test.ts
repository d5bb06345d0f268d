import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { undo } from '../../src/extensions/undo/checkpoints/restore.js';
import { openStore } from '../../src/extensions/undo/checkpoints/store.js';
import { SessionStore } from '../../src/session/store.js';
import { pictureOf, shell } from '../support/checkpoints.js';
import { call, say } from '../support/fake-ollama.js';
import { findProgram } from '../support/programs.js';
import { createWorld } from '../support/world.js';

const write = (path, content) => call('write_file', { path, content });
const bash = (command) => call('bash', { command });
const done = say('Done.');
const task = (...flags) => ['-p', 'Do it', '--yolo', ...flags];

test('a continued session sends the same bytes as before, and then tells of an undo', async () => {
  const w = await createWorld({ replies: [write('a.txt', 'é\n'), done] });
  await w.lcode(task());
  const before = w.server.requests.at(-1);
  w.write({ 'AGENTS.md': 'A rule that would change a new prompt.' });
  expect(await w.lcode(['undo'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Undid "Do it": removed a.txt.\n'),
  });
  await w.lcode(task('-c'));
  const { messages, tools } = w.server.requests.at(-1);
  const bytesOf = (...parts) => JSON.stringify(parts);
  expect(bytesOf(tools, messages.slice(0, before.messages.length))).toBe(bytesOf(before.tools, before.messages));
  expect(messages.at(-1).content).toMatch(/undid your changes: removed a\.txt[\s\S]*Do it/);
});

test('lcode undo names a conflict and fails, until --force says yes', async () => {
  const w = await createWorld({ replies: [write('a.txt', 'model'), done] });
  await w.lcode(task());
  w.write({ 'a.txt': 'mine' });
  expect(await w.lcode(['undo'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/a\.txt: changed[^$]*--force/),
  });
  expect((await w.lcode(['undo', '--force'])).code).toBe(0);
  expect(w.exists('a.txt')).toBe(false);
  expect((await w.lcode(['redo'])).code).toBe(0);
  expect(w.read('a.txt')).toBe('mine');
});

test('what an undo replaced is reached by the command that it names, also once redo is gone', async () => {
  const w = await createWorld({ replies: [write('d/a.txt', 'first'), done] });
  await w.lcode(task());
  const [, ...command] = /lcode (recover) (\d+)/.exec((await w.lcode(['undo'])).stdout);
  w.server.play([write('b.txt', 'second'), done]);
  await w.lcode(task('-c'));
  expect((await w.lcode(['redo'])).code).toBe(1);
  expect((await w.lcode(['recover'])).stdout).toMatch(/2 {2}undo, just now: d\/a\.txt/);
  const [, folder] = / in (.*)/.exec((await w.lcode(command)).stdout);
  expect(w.read(`${folder}/d/a.txt`)).toBe('first');
  expect(await w.lcode(['recover', '99'])).toMatchObject({ code: 2, stderr: expect.stringContaining('No step 99') });
});

test('an undo that keeps a file fails, and --force completes it', async () => {
  const w = await createWorld({ replies: [write('a.txt', 'model'), done] });
  await w.lcode(task());
  w.write({ 'a.txt': 'mine' });
  expect(await w.lcode(['undo', '--keep'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('lcode undo --force'),
  });
  expect([(await w.lcode(['undo', '--force'])).code, w.exists('a.txt')]).toEqual([0, false]);
});

test('with nobody to ask, no change runs while checkpoints fail', async () => {
  const w = await createWorld({ files: { 'a.txt': '1' }, replies: [bash('rm a.txt'), write('b.txt', '1'), done] });
  w.write({ [`${w.home}/.local/state/lcode/checkpoints`]: 'in the way' });
  await w.lcode(task());
  expect(w.results()).toEqual(Array(2).fill(expect.stringMatching(/Needs approval.*The checkpoint failed/)));
  expect([w.exists('a.txt'), w.exists('b.txt')]).toEqual([true, false]);
});

test('a second lcode cannot write to a session that is running', async () => {
  const w = await createWorld();
  let second: unknown;
  w.server.play([
    async () => {
      second = await w.lcode(task('-c'));
      return done;
    },
  ]);
  await w.lcode(task());
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('in use by another lcode') });
});

test.skipIf(!findProgram('git'))('uncommitted work that a git command discards comes back', async () => {
  const w = await createWorld({ files: { 'a.txt': '1' }, replies: [bash('bash clean.sh'), done] });
  shell(w.project, 'echo git restore . > clean.sh; git init -q; git add -A; git commit -qm first; printf mine > a.txt');
  await w.lcode(task());
  expect(w.read('a.txt')).toBe('1');
  const repository = pictureOf(`${w.project}/.git`);
  await w.lcode(['undo', '--force']);
  expect([w.read('a.txt'), pictureOf(`${w.project}/.git`)]).toEqual(['mine', repository]);
});

test('killed at 50 random moments, the session opens, no file is half-written, and all can be undone', async () => {
  const textOf = (round) => Array.from({ length: 200 }, (_, line) => `${round} ${line}\n`).join('');
  const w = await createWorld({ files: { 'mine.txt': 'mine', 'nested/.git/HEAD': 'ref' } });
  const nested = pictureOf(`${w.project}/nested`);
  const config = loadConfig({ cwd: w.project, env: w.env });
  const [sessions, store] = [
    new SessionStore(config.paths.state, config.project, expect.unreachable),
    openStore(config),
  ];
  const moments = fc.sample(fc.noBias(fc.record({ step: fc.integer({ min: 0, max: 3 }), ms: fc.nat(25) })), 50);

  for (const [round, { step, ms }] of moments.entries()) {
    const text = textOf(round);
    const calls = [write(`a${round}`, text), bash(`mv a${round} b${round}`), bash(`ln b${round} c${round}`)];
    const running = w.lcode(['-p', `Round ${round}`, '--yolo', ...(round % 10 ? ['-c'] : [])]);
    await new Promise((reached, failed) => {
      const script = [...calls, write(`d/${round}`, text), new Promise(() => {})];
      const play = (reply, index) => () => {
        if (index === step) reached();
        return reply;
      };
      w.server.play(script.map(play));
      running.then(({ stderr }) => failed(new Error(stderr)));
    });
    await sleep(ms);
    running.child.kill('SIGKILL');
    await running;

    const log = sessions.open(sessions.list().next().value.id);
    log.close();
    const since = log.entries.slice(log.entries.findLastIndex(({ type }) => type === 'request'));
    expect(since[0].text).toBe(`Round ${round}`);
    expect(since.filter(({ type }) => type === 'result').length).toBeGreaterThanOrEqual(step);
  }

  for (const name of readdirSync(w.project, { recursive: true })) {
    const [, round] = /^(?:[abc]|d\/)(\d+)$/.exec(name) ?? [];
    if (round) expect(w.read(name), name).toBe(textOf(round));
  }
  await undo(store, ({ applied }) => applied, 'overwrite');
  expect(readdirSync(w.project).filter((name) => name !== '.lcode')).toEqual(['mine.txt', 'nested']);
  expect(pictureOf(`${w.project}/nested`)).toEqual(nested);
}, 180_000);

import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { NODE_SOLUTION, NODE_TASK, tasksFolder } from '../bench/sample-tasks.js';
import { call, say } from '../support/fake-ollama.js';
import { serve } from '../support/loopback.js';
import { findProgram } from '../support/programs.js';
import { createWorld } from '../support/world.js';

const FIX = { command: `echo '${NODE_SOLUTION}' > calc.mjs` };
const fixOnce = (first) => (request) => (request.messages.length > 2 ? say('Done.') : first);

/** An agent that asks the model `times` times, and then runs a line of JavaScript. */
const script = (times, then = '') => `
  const fs = require('node:fs');
  (async () => {
    const body = JSON.stringify({ messages: [{ role: 'user', content: process.argv[2] }] });
    for (let n = 0; n < ${times}; n++) {
      const reply = await fetch(process.env.OLLAMA_HOST + '/api/chat', { method: 'POST', body });
      if (!reply.ok) return;
      await reply.text();
    }
    ${then}
  })();`;
const SOLVE = `fs.writeFileSync('calc.mjs', ${JSON.stringify(NODE_SOLUTION)});`;
const AGENT = ['--agent', 'other: node ./agent.cjs {task}'];

async function benchWorld({ replies, agent = script(1, SOLVE), tasks = { add: NODE_TASK } } = {}) {
  const world = await createWorld({ replies, files: { 'agent.cjs': agent } });
  const folder = tasksFolder(tasks);
  const bench = (...args) => world.lcode(['bench', '--tasks', folder, '--yes', ...args]);
  async function contenders(...args) {
    const { code, stdout, stderr } = await bench('--json', ...args);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout).contenders;
  }
  const transcript = (name) => readFileSync(join(world.project, 'out', '1-other-fake', name), 'utf8');
  return { ...world, folder, bench, contenders, transcript };
}

test('lcode is scored with and without its aids', async () => {
  const asText = say(`<tool_call>${JSON.stringify({ name: 'bash', arguments: FIX })}</tool_call>`);
  const { contenders } = await benchWorld({ replies: [fixOnce(asText)] });
  const [aided, plain] = await contenders('--baseline', '--without', 'all');
  expect(aided).toMatchObject({ name: 'lcode + fake', score: { all: { solved: 1 } }, steps: 2, output_tokens: 40 });
  expect(aided).toMatchObject({ tool_errors: 0, write_tokens_per_second: 50, memory_bytes: 400_000_000 });
  expect(aided.attempts[0].mended).toContain('text-calls');
  expect(aided.read_tokens_per_second).toBeGreaterThan(0);
  expect(plain).toMatchObject({ mended: 0, difference: { all: { value: -1, within_noise: true } } });
});

test('an interrupted run resumes where it was, and a finished one starts anew', async () => {
  const world = await benchWorld({ replies: [say('One.'), () => new Promise(() => {})] });
  const first = world.bench(...AGENT, '--attempts', '2');
  await expect.poll(() => world.server.requests.length).toBe(2);
  first.child.kill('SIGINT');
  expect(await first).toMatchObject({ code: 130, stdout: expect.stringContaining('1/1, 100%') });

  world.server.play([say('Two.')]);
  const [resumed] = await world.contenders(...AGENT, '--attempts', '2');
  expect([resumed.score.all.solved, world.server.requests.length]).toEqual([2, 1]);
  await world.contenders(...AGENT, '--attempts', '2');
  const runs = readdirSync(join(world.home, '.local/state/lcode/bench'));
  const { stdout } = await world.lcode(['bench', '--report', ...runs, '--markdown']);
  expect([runs.length, stdout]).toEqual([2, expect.stringContaining('0 points')]);
});

test('another agent is held to the limit on steps, and a run takes no attempts under other limits', async () => {
  const world = await benchWorld({ agent: script(9, SOLVE) });
  const [{ attempts }] = await world.contenders(...AGENT, '--max-steps', '3', '--run', './out');
  expect(attempts).toMatchObject([{ solved: false, ending: 'max_steps', steps: 3, output_tokens: 60 }]);
  expect(world.server.requests).toHaveLength(3);
  expect(world.transcript('add.1.request.json')).toContain('Fix add.');
  expect(world.transcript('add.1.tests.log')).toContain('2 tests did not pass');
  const again = await world.bench(...AGENT, '--max-steps', '4', '--run', './out');
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('another max_steps') });
  const { stdout } = await world.lcode(['bench', '--report', './out', '--json']);
  expect(JSON.parse(stdout).runs).toEqual([{ name: 'out', finished: true }]);
});

test('at the time limit the work so far is scored', async () => {
  const world = await benchWorld({ agent: script(1, `${SOLVE} setInterval(() => {}, 1000);`) });
  const [{ attempts }] = await world.contenders(...AGENT, '--timeout', '5');
  expect(attempts).toMatchObject([{ solved: true, ending: 'timeout' }]);
});

test('an agent that never reaches the model stops the run, and is not scored', async () => {
  const { code, stderr } = await (await benchWorld()).bench('--agent', 'no-such-agent {task}');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/got no reply from the model.*no-such-agent/)]);
});

test('the self-test fails on a task that needs no work', async () => {
  const tasks = { add: NODE_TASK, free: { ...NODE_TASK, 'project/calc.mjs': NODE_SOLUTION } };
  const result = await (await benchWorld({ tasks })).bench('--selftest');
  expect(result).toMatchObject({ code: 1, stdout: '1 sound, 1 broken, 0 skipped\n' });
});

test('with no sandbox it asks first, and a task with no toolchain counts as skipped', async () => {
  const inGo = { 'task.toml': 'language = "go"\ntext = "x"', 'hidden/a_test.go': '', 'solution/a.go': '' };
  const world = await benchWorld({ replies: [fixOnce(call('bash', FIX))], tasks: { add: NODE_TASK, inGo } });
  world.env.PATH = join(world.home, 'bin');
  mkdirSync(world.env.PATH);
  for (const name of ['bash', 'cat']) symlinkSync(findProgram(name), join(world.env.PATH, name));
  const refused = await world.lcode(['bench', '--tasks', world.folder]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/no sandbox.*--yes/) });
  expect(world.server.requests).toEqual([]);
  expect((await world.bench()).stdout).toMatch(/1\/1, 100%.*Skipped 1 task\.\nSkipped inGo: needs go/s);
});

describe.skipIf(!findProgram('bwrap'))('in the sandbox', () => {
  test('an agent sees neither the tasks nor the server itself, and writes only in its folder', async () => {
    const world = await benchWorld();
    const attempts = `
      const tried = async (work) => { try { await work(); return 'reached'; } catch { return 'kept out'; } };
      console.log([
        await tried(() => fs.readFileSync('${world.folder}/add/hidden/hidden.test.mjs')),
        await tried(() => fetch('${world.server.url}/api/version')),
        await tried(() => fs.appendFileSync('${world.project}/agent.cjs', ' ')),
        await tried(() => fs.readFileSync('calc.mjs')),
      ].join());`;
    world.write({ 'agent.cjs': script(1, attempts) });
    await world.contenders(...AGENT, '--run', './out', '--readable', world.folder);
    expect(world.transcript('add.1.log')).toBe('kept out,kept out,kept out,reached\n');
  });
});

test.each([
  [['--attempts', '0'], '--attempts must be a whole number'],
  [['--tier', 'easy'], '--tier must be a whole number'],
  [['--without', 'luck'], 'must be one of text-calls'],
  [['--report', 'none'], 'There is no run "none"'],
])('%j is bad usage', async (args, message) => {
  expect(await (await benchWorld()).bench(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a server that breaks down stops the run, and the attempt does not count', async () => {
  const world = await benchWorld();
  world.env.OLLAMA_HOST = await serve(async (request, response) => {
    const body = (await text(request)) || undefined;
    if (body?.includes('Fix add.')) response.destroy();
    else response.end(await (await fetch(world.server.url + request.url, { method: request.method, body })).text());
  });
  const { code, stderr } = await world.bench(...AGENT, '--run', './out');
  expect([code, stderr]).toEqual([1, expect.stringContaining('cannot be reached')]);
  expect(JSON.parse(world.read('out/results.json')).contenders).toMatchObject([{ attempts: [] }]);
});

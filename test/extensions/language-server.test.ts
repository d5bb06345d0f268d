import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bash, call, done, read } from '../support/agent.js';
import { openSession } from '../support/session.js';

const PYRIGHT = process.env.LCODE_TEST_PYRIGHT;
const TYPESCRIPT = {
  'tsconfig.json': '{}',
  'a.ts': 'export const old: string = 1;\nexport const size: number = 1 + 1;\n',
};
const PYTHON = { 'a.py': 'old: str = 1\nsize: int = 1 + 1\n' };

/** Changes a file, and then takes steps until the model has been told something of it. */
async function told(files, path, { bin, trust = true, steps = 60 }) {
  const isTold = ({ messages }) => /brought in/.test(messages.at(-1).content);
  const wait = async (request) => (isTold(request) || steps-- < 0 ? done : sleep(250, bash(`echo ${steps}`)));
  const replies = [read(path), call('edit_file', { path, old_string: '1 + 1', new_string: 'missing' }), wait];
  const world = await openSession({ files, replies, settings: { without: ['auto-test'] } });
  if (files['bin/pyright-langserver']) chmodSync(join(world.project, 'bin/pyright-langserver'), 0o755);
  const env = { ...world.env, PATH: `${resolve(world.project, bin)}:${world.env.PATH}` };
  expect(await (await world.open({ env, trust })).send('Go on.')).toMatchObject({ status: 'done' });
  return { errors: /brought in.*/s.exec(world.results().join('\n'))?.[0], world };
}

test.for([
  ['TypeScript', TYPESCRIPT, 'a.ts', resolve('node_modules/.bin')],
  ['pyright', PYTHON, 'a.py', PYRIGHT],
])(
  'the real %s reports the error that an edit brought in, and no older one',
  { timeout: 60_000 },
  async ([, files, path, bin], { skip }) => {
    skip(!bin);
    expect((await told(files, path, { bin })).errors).toMatch(/^brought in 1 error:\na\.\w+:2: .*missing/);
  },
);

test.each([
  ['dies', 'exit 1', true],
  ['never answers', 'sleep 600', true],
  ['is in an untrusted project', '', false],
])('the work goes on beside a server that %s', async (_, script, trust) => {
  const files = { ...PYTHON, 'bin/pyright-langserver': `#!/bin/sh\ntouch ../started\n${script}\n` };
  const { errors, world } = await told(files, 'a.py', { bin: 'bin', trust, steps: 0 });
  expect([errors, world.exists('../started')]).toEqual([undefined, trust]);
});

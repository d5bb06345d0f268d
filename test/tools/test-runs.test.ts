import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from './harness.js';

/** Its runners print what they are given, and exit with the number in the file `status`. */
function project(status, flags = {}) {
  const runner = '#!/bin/sh\necho ran "$@"; exit $(cat status)\n';
  const p = openProject(
    { 'bin/pytest': runner, 'check.sh': runner, status: String(status), 'pytest.ini': '' },
    { flags },
  );
  chmodSync(`${p.project}/bin/pytest`, 0o755);
  return (command) => p.call('bash', { command });
}

test.each([
  'bin/pytest',
  'bin/pytest -q 2>&1 | tail -5',
  'bin/pytest || true',
  'bin/pytest; echo "exit: $?"',
  'bin/pytest > out.txt 2>&1; cat out.txt',
  'set -e; bin/pytest | cat',
  '! bin/pytest',
  'cd . && CI=1 timeout 60 bin/pytest --unknown-flag | tee log',
  'echo "é" $(bin/pytest)',
  'if bin/pytest; then echo good; fi # comment',
])("`%s` is judged by the runner's own status", async (command) => {
  const [passing, failing] = [await project(0)(command), await project(1)(command)];
  expect([passing.tests?.passed, failing.tests?.passed]).toEqual([true, false]);
  expect(failing.text).not.toContain('\x1b');
});

test('the line keeps its own output and status, and the model is told when that hides a failure', async () => {
  expect(await project(3)('bin/pytest a; echo "status $?"')).toMatchObject({
    text: 'ran a\nstatus 3\n[exit 0, but the tests failed]',
    exitCode: 0,
  });
});

test.each([
  'cat ./pytest.ini',
  'echo pytest',
  'grep -r pytest .',
  'bin/pytest --version',
  'false && bin/pytest',
  'missing/pytest',
  'bin/pytest no tests ran',
  'bin/pytest | head -1',
])('`%s` tells nothing of the tests', async (command) => {
  expect((await project(1)(command)).tests).toBeUndefined();
});

test("the user's own test command counts, whatever it runs", async () => {
  const run = project(1, { test_command: 'true && sh check.sh' });
  expect([(await run('sh check.sh | tail')).tests, (await run('sh -c :')).tests]).toEqual([
    { passed: false },
    undefined,
  ]);
});

test('a test command that only reads counts too', async () => {
  const run = project(1, { test_command: 'grep -q absent bin/pytest' });
  expect((await run('grep -q absent bin/pytest')).tests).toEqual({ passed: false });
});

test('a line that goes on to change files is marked', async () => {
  expect((await project(0)('bin/pytest && touch a')).tests).toEqual({ passed: true, followed: true });
});

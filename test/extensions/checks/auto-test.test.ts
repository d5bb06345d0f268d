import { expect, test } from 'vitest';
import { relatedTestCommand } from '../../../src/workspace/related-tests.js';
import { bash, done, write } from '../../support/agent.js';
import { tempFolder } from '../../support/folders.js';
import { openSession } from '../../support/session.js';

const suite = (module) =>
  `import unittest, ${module}\nclass T(unittest.TestCase):\n    def test_x(self): self.assertEqual(${module}.X, 1)\n`;
const files = { 'old.py': 'X = 0\n', 'test_old.py': suite('old'), 'good.py': 'X = 1\n', 'test_good.py': suite('good') };

test.each([
  ['an old failure elsewhere', write('good.py', 'X = 1  # metres\n'), 2],
  ['a new failure', write('good.py', 'X = 22\n'), 3],
  ['an old failure in the changed code', write('old.py', 'X = 22\n'), 3],
])('%s takes its number of steps', async (_, change, steps) => {
  const { session } = await openSession({ files, replies: [change, done] });
  expect(await session.send('Look at good.py and old.py.')).toMatchObject({ steps, tests: 'failed' });
});

test('nobody is asked for the sake of a baseline', async () => {
  const asked = [];
  const onApproval = async ({ effect }) => asked.push(effect.kind) && { choice: 'yes' };
  const settings = { permission_mode: 'ask' };
  const world = await openSession({ files, replies: [write('new.py', ''), done], onApproval, settings });
  await (await world.open({ trust: false })).send('Add it.');
  expect(asked).toEqual(['write', 'shell']);
});

test('a skipped command ends, and the request goes on', async () => {
  const world = await openSession({ replies: [bash('echo up; sleep 60'), done] });
  const sent = world.session.send('Wait.');
  await expect.poll(() => world.events.some(({ type }) => type === 'output')).toBe(true);
  world.session.skip();
  expect(await sent).toMatchObject({ status: 'done', steps: 2 });
});

test.each([
  ['python3 -m pytest -q', 'src/parser.py', 'python3 -m pytest -q tests/test_parser.py'],
  ['npm test', 'lib/lexer.ts', 'npm test -- lib/lexer.spec.ts'],
  ['go test ./...', 'cmd/run.go', 'go test ./cmd/'],
  ['make test', 'src/parser.py', undefined],
  ['npm test', 'lib/other.ts', undefined],
])('`%s` is narrowed for %s', async (command, changed, narrowed) => {
  const project = tempFolder({ 'tests/test_parser.py': '', 'lib/lexer.spec.ts': '', 'cmd/run_test.go': '' });
  expect(await relatedTestCommand(project, command, [changed])).toBe(narrowed);
});

import { expect, it } from 'vitest';
import { findTestCommand } from '../../src/workspace/test-command.js';
import { tempFolder } from '../support/folders.js';

const manifest = (test, more = {}) => JSON.stringify({ scripts: { test }, ...more });
const NPM = { 'package.json': manifest('vitest') };
const PYTEST = { 'tests/test_a.py': 'def test_a(): pass\n' };
const CASE = 'import unittest\nclass A(unittest.TestCase): pass\n';

it.each([
  ['npm test', NPM],
  ['npm test', { 'package.json': `\uFEFF${manifest('jest')}` }],
  ['pnpm test', { ...NPM, 'pnpm-lock.yaml': '' }],
  ['yarn test', { 'package.json': manifest('jest', { packageManager: 'yarn@4.1.0' }) }],
  ['bun run test', { ...NPM, 'bun.lock': '' }],
  ['CI=true npm test', { 'package.json': manifest('react-scripts test') }],
  ['node --test', { 'a.test.js': "require('node:test');" }],
  ['python3 -m pytest -q', PYTEST],
  ['.venv/bin/python -m pytest -q', { ...PYTEST, '.venv/bin/python': '', 'uv.lock': '' }],
  ['uv run python -m pytest -q', { ...PYTEST, 'uv.lock': '' }],
  ['python3 -m pytest -q', { 'test_a.py': CASE, 'pyproject.toml': '[tool.pytest.ini_options]' }],
  ['python3 -m unittest', { 'test_a.py': CASE }],
  ['python3 -m unittest', { 'tests/test_a.py': CASE, 'tests/__init__.py': '' }],
  ['python3 -m unittest discover -s tests', { 'tests/test_a.py': CASE }],
  ['python3 manage.py test', { 'app/tests.py': CASE, 'manage.py': '' }],
  ['make test', { ...PYTEST, Makefile: '.PHONY: test\ntest: build\n\t./run pytest\n' }],
  ['npm test', { ...NPM, Makefile: 'test:\n\tjest\n' }],
  ['cargo test', { 'Cargo.toml': '', Makefile: 'test:\n\tcargo watch -x test\n' }],
  ['npm test -- --watch=false', { 'package.json': manifest('ng test') }],
  ['npm test', { 'package.json': manifest('ng test --watch=false') }],
  ['yarn test --single-run', { 'package.json': manifest('karma start'), 'yarn.lock': '' }],
  [undefined, { 'package.json': manifest('ng test && eslint .') }],
  [undefined, { 'package.json': JSON.stringify({ scripts: { test: 'npm run unit', unit: 'mocha -w' } }) }],
  ['cargo test', { 'Cargo.toml': '' }],
  ['go test ./...', { 'go.mod': '' }],
  ['make check', { Makefile: 'all:\ncheck: all\n' }],
  ["cd './my app' && npm test", { 'my app/package.json': manifest('jest') }],
  [undefined, { 'package.json': manifest('echo "Error: no test specified" && exit 1') }],
  [undefined, { 'package.json': manifest('jest --watchAll') }],
  ['cd api && python3 -m pytest -q', { 'api/pyproject.toml': '', 'api/tests/test_a.py': '' }],
  [undefined, { 'code/other/test_a.py': '' }],
  [undefined, { 'package.json': '{', 'main.py': '' }],
  [undefined, { 'a/package.json': manifest('jest'), 'b/package.json': manifest('jest') }],
])('finds %s (%#)', async (command, files) => {
  expect(await findTestCommand(tempFolder(files))).toBe(command);
});

it.each([
  [['web/src/a.ts', 'README.md'], 'cd web && pnpm test'],
  [['api/app/b.py'], 'cd api && ../.venv/bin/python -m pytest -q'],
  [['web/src/a.ts', 'scripts/c.js'], 'pnpm test'],
  [['/elsewhere/d.py'], 'pnpm test'],
])('goes by the changed files %j', async (changed, command) => {
  const project = tempFolder({
    ...NPM,
    'pnpm-lock.yaml': '',
    '.venv/bin/python': '',
    'web/package.json': manifest('jest'),
    'api/pyproject.toml': '',
    'api/tests/test_b.py': '',
  });
  expect(await findTestCommand(project, changed)).toBe(command);
});

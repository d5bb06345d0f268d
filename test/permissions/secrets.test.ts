import { expect, test } from 'vitest';
import { isSecretFile } from '../../src/core/secret-files.js';
import { writeFiles } from '../support/folders.js';
import { createScene } from './scene.js';

test('the usual secret files are known by name, and their examples are not among them', () => {
  const secret = `.env .ENV.local .env.production app/prod.env .envrc .npmrc .netrc _netrc id_rsa keys/id_ed25519_work
    tls/server.key a.pem .aws/credentials service-account.json client_secret_1.json .kube/config terraform.tfstate`;
  const plain = `.env.example .env.sample .env.local.template .env.dist id_rsa.pub src/env.ts .env.d.ts environment.py
    .env/bin/activate keyboard.js credentials.py docs/secrets.md config`;
  expect([secret, plain].flatMap((names) => names.split(/\s+/)).filter(isSecretFile)).toEqual(secret.split(/\s+/));
});

const READERS = `
  cat .env
  cat ./src/../.env
  head -1 .e*
  cat notes
  sed -n 1p < .env
  cd src && cat ../.env
  grep -rn KEY .
  grep -r KEY
  grep -r --include=*nv KEY .
  rg --hidden KEY
  rg -g .env KEY
  git show HEAD:.env`;

function sceneWithLink(options) {
  const scene = createScene(options);
  scene.link('.env', 'notes');
  return scene;
}

test.each([
  [{ mode: 'ask' }, 'asks'],
  [{ mode: 'auto-edit', sandboxed: true }, 'asks'],
  [{ mode: 'ask', allow: ['bash(cat *)'] }, 'asks'],
  [{ mode: 'yolo', remoteHost: 'api.example.com' }, 'asks'],
  [{ mode: 'yolo' }, 'runs'],
  [{ mode: 'ask', allow: ['read(.env)'] }, 'runs'],
  [{ mode: 'yolo', remoteHost: 'api.example.com', allow: ['read(.env)'] }, 'runs'],
])('with %j, reading a secret %s', async (options, expected) => {
  const scene = sceneWithLink(options);
  expect(await scene.allBut(expected, READERS)).toEqual([]);
  expect(await scene.allBut(expected, [scene.read('.env'), scene.read('notes')])).toEqual([]);
});

test('what shows none of its text does not ask', async () => {
  const scene = createScene();
  const commands = `
    ls -la .env
    test -f .env
    find . -name .env
    grep -rn KEY src
    grep -r --include=*.txt KEY .
    grep -r --exclude=.env* KEY .
    rg KEY
    echo .env`;
  expect(await scene.allBut('runs', commands)).toEqual([]);
  expect(await scene.verdict({ ...scene.read('.env'), nameOnly: true })).toBe('runs');
});

test('git asks only once it tracks a secret', async () => {
  const scene = createScene();
  const commands = ['git diff', 'git grep KEY', 'git diff -- . src/a.txt'];
  scene.git('init', '-q');
  expect(await scene.allBut('runs', commands)).toEqual([]);
  scene.git('add', '.env');
  expect(await scene.allBut('asks', commands)).toEqual([]);
  expect(await scene.allBut('runs', ['git diff --stat', 'git diff src/a.txt', 'git status'])).toEqual([]);
});

test('a secret that is a link to a plain name asks too', async () => {
  const scene = createScene();
  scene.link('src/a.txt', '.env.local');
  const effect = { ...scene.read('.env.local'), namedPath: `${scene.project}/.env.local` };
  expect(await scene.allBut('asks', [effect, 'cat .env.local'])).toEqual([]);
});

test('in yolo, the question names the host, and covers any program and MCP tool that is given the file', async () => {
  const scene = createScene({ mode: 'yolo', remoteHost: 'api.example.com' });
  const call = { kind: 'mcp', server: 'fs', tool: 'read', arguments: { paths: ['.env'] } };
  expect(await scene.allBut('asks', ['base64 .env', 'bash -c "cp .env x"', call])).toEqual([]);
  expect(scene.questions[0].reason).toBe('It can show the model at api.example.com the secrets in .env.');
});

test('"always" covers that one file, for tools and commands alike', async () => {
  const scene = createScene({ answers: [{ choice: 'always' }] });
  writeFiles(scene.project, { '.npmrc': '' });
  await scene.check(scene.read('.env'));
  expect([await scene.verdict('cat .env'), await scene.verdict('cat .npmrc')]).toEqual(['runs', 'asks']);
});

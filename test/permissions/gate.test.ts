import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/folders.js';
import { createScene } from './scene.js';

const always = { choice: 'always' };
const shell = (command) => ({ kind: 'shell', command });
const page = (host, privateAddress) => ({ kind: 'web', target: `https://${host}/`, host, privateAddress });
const mcp = (server, tool) => ({ kind: 'mcp', server, tool, arguments: {} });

describe('modes', () => {
  test.each([
    ['read-only', false, 'runs denied denied denied asks denied'],
    ['ask', false, 'runs asks runs asks asks asks'],
    ['ask', true, 'runs asks runs asks asks asks'],
    ['auto-edit', false, 'runs runs runs asks asks asks'],
    ['auto-edit', true, 'runs runs runs runs asks asks'],
    ['yolo', false, 'runs runs runs runs runs runs'],
  ])('%s, sandboxed: %s', async (mode, sandboxed, expected) => {
    const scene = createScene({ mode, sandboxed });
    const verdicts = [];
    for (const effect of [
      scene.read('src/a.txt'),
      scene.write('a'),
      'ls',
      'touch a',
      page('example.com'),
      mcp('db', 'query'),
    ]) {
      verdicts.push(await scene.verdict(effect));
    }
    expect(verdicts.join(' ')).toBe(expected);
  });

  test('read-only refuses a command clearly, whatever the rules allow', async () => {
    const scene = createScene({ mode: 'read-only', allow: ['bash'] });
    const ruling = await scene.check(shell(`node -e "require('fs').writeFileSync('marker','')"`));
    expect(ruling).toEqual({ allowed: false, by: 'policy', reason: expect.stringMatching(/read-only/) });
  });

  test('can be switched, but not to or from read-only', async () => {
    const { permissions, verdict } = createScene();
    permissions.mode = 'yolo';
    expect(await verdict('touch a')).toBe('runs');
    expect(() => Object.assign(permissions, { mode: 'read-only' })).toThrow(/whole session/);
    expect(() => Object.assign(createScene({ mode: 'read-only' }).permissions, { mode: 'ask' })).toThrow(
      /whole session/,
    );
  });
});

describe('answers', () => {
  test('yes holds once, and a reason goes to the model', async () => {
    const scene = createScene({ answers: [{ choice: 'yes' }, { choice: 'no', reason: 'use b' }] });
    expect(await scene.check(shell('touch a'))).toEqual({ allowed: true, by: 'user' });
    expect(await scene.check(shell('touch a'))).toMatchObject({
      allowed: false,
      by: 'user',
      reason: expect.stringMatching(/use b$/),
    });
  });

  test('"always" covers file changes or commands, never both', async () => {
    const edits = createScene({ answers: [always] });
    await edits.check(edits.write('a'));
    expect(edits.questions[0].always).toBe('file changes');
    expect(await edits.verdict(edits.write('b'))).toBe('runs');
    expect(await edits.allBut('asks', ['echo x > b', edits.write('.mcp.json')])).toEqual([]);

    const commands = createScene({ answers: [always] });
    await commands.check(shell('touch a'));
    expect(await commands.verdict(commands.write('a'))).toBe('asks');
  });

  test.each([
    ['pwd && rm one.tmp', 'exactly `rm one.tmp`', ['rm one.tmp 2>&1 | tail'], ['rm two.tmp', 'cd src && rm one.tmp']],
    [
      'python3 x.py',
      'exactly `python3 x.py`',
      ['python3  x.py'],
      ['python3 -c 1', 'python3 x.py > a', 'A=1 python3 x.py'],
    ],
    ['echo 1 | node', 'exactly `echo 1 | node`', ['echo 1 | node'], ['echo 2 | node', 'node']],
    ['node <<E\n1\nE', 'exactly `node <<E 1 E`', ['node <<E\n1\nE'], ['node <<E\n2\nE']],
    ['echo x >> a', 'exactly `echo x >> a`', ['echo x >> a'], ['echo x > a']],
    ['echo $A', 'exactly `echo $A`', ['echo $A'], ['echo $B']],
    [
      'npm run docs',
      '`npm run docs` with any arguments',
      ['cd src && npm run docs -- --fast'],
      ['npm run deploy', 'npm run docs --prefix=..', 'npm run docs --script-shell x', 'npm run docs; touch a'],
    ],
  ])('"always" for %s says what it covers, and covers no more', async (command, covers, covered, others) => {
    const scene = createScene({ answers: [always] });
    await scene.check(shell(command));
    expect(scene.questions[0].always).toBe(covers);
    expect(await scene.allBut('runs', covered)).toEqual([]);
    expect(await scene.allBut('asks', others)).toEqual([]);
  });

  test('grants are listed, and can be withdrawn', async () => {
    const scene = createScene({ answers: [always], deny: ['web'] });
    await scene.check(shell('touch a'));
    expect(scene.permissions.describe().join('\n')).toMatch(/not trusted\ndeny: web\nalways.*`touch`/);
    scene.permissions.revokeGrants();
    expect(await scene.verdict('touch a')).toBe('asks');
  });

  test('with nobody to ask, the refusal names what would allow it', async () => {
    const scene = createScene({ nobody: true });
    const reason = async (effect) => (await scene.check(effect)).reason;
    expect(await scene.check(scene.write('a'))).toMatchObject({ allowed: false, by: 'nobody' });
    expect(await reason(scene.write('a'))).toContain('--auto-edit');
    expect(await reason(shell('touch a'))).toContain('--yolo');
    expect(await reason(shell('npm test | tail'))).toContain('--trust');
    expect(await reason(shell('git push'))).toContain('no flag');
  });
});

describe('test runs', () => {
  const plain = `
    npm test
    npm run test -- src/a.test.js -t 'adds up'
    pnpm test; yarn test; bun test
    node --test --test-reporter=tap src/
    cd src && CI=true npm test 2>&1 | tail -20
    pytest -xq --tb=short src/test_a.py::test_b -k 'a and b'
    PYTHONPATH=src timeout 60 python3 -m pytest
    python -m unittest discover -s src -v
    .venv/bin/pytest; venv/bin/python -m pytest; uv run pytest; poetry run python -m pytest
    source .venv/bin/activate && pytest
    go test -v -run TestA -count=1 ./...
    cargo test -p core adds -- --nocapture
    make test; make check; mvn test; ./mvnw test; ./gradlew test
    mix test; swift test; bundle exec rspec; bun run test
    cd src && ../env/bin/python manage.py test
    pipenv run python -m unittest
    ./check --fast | tail`;

  test('ask in an untrusted project, and never in a trusted one', async () => {
    const settings = { test_command: './check --fast' };
    const stranger = createScene({ mode: 'auto-edit', ...settings });
    expect(await stranger.allBut('asks', plain)).toEqual([]);
    expect(stranger.questions.filter((question) => !question.always.startsWith('trust this project'))).toEqual([]);
    expect(await createScene({ trust: true, ...settings }).allBut('runs', plain)).toEqual([]);
  });

  test('"always" trusts the project, for later sessions too', async () => {
    const scene = createScene({ answers: [always] });
    await scene.check(shell('npm test'));
    expect(await scene.verdict('pytest')).toBe('runs');
    expect(scene.open().describe()).toEqual(['project: trusted']);
  });

  test('are not plain when they run or change something else', async () => {
    const scene = createScene({ trust: true });
    const commands = `
      npm test && touch a
      npm test > out.txt
      npm test --script-shell=./x
      npm test -- --require ./x
      npm run deploy
      npx vitest run
      NODE_OPTIONS=--require=./x npm test
      node --test --import ./x
      node --test --test-reporter ./x
      pytest --basetemp=src
      pytest ../outside
      python -m unittest discover -s ../outside
      cd .. && pytest
      ../.venv/bin/pytest
      go test -exec ./x
      cargo test --config x
      make test clean
      make test SHELL=./x`;
    expect(await scene.allBut('asks', commands)).toEqual([]);
    writeFiles(scene.project, { 'node_modules/.bin/vitest': '' });
    expect(await scene.verdict('npx vitest run')).toBe('runs');
  });
});

describe('rules', () => {
  test('an allow rule covers its own part of a line', async () => {
    const scene = createScene({ allow: ['bash(npm run *)', 'bash(docker ps)', 'write(docs/)', 'write(*.md)'] });
    const allowed = [
      'npm run',
      'npm run a | head',
      'docker ps',
      'npm run a > docs/log',
      scene.write('docs/a/b'),
      scene.write('x/y.md'),
    ];
    expect(await scene.allBut('runs', allowed)).toEqual([]);
    const others = [
      'npm run a && touch a',
      'npm run $(touch a)',
      'npm run a > a',
      'npm runx',
      'docker ps -a',
      scene.write('a'),
    ];
    expect(await scene.allBut('asks', others)).toEqual([]);
  });

  test.each(['ask', 'yolo'])('deny wins in %s', async (mode) => {
    const deny = ['bash(git commit *)', 'bash(curl *)', 'write(src/**/*.txt)', 'web(*.example.com)', 'mcp(db/drop*)'];
    const scene = createScene({ mode, deny, allow: ['bash', 'write', 'web', 'mcp'] });
    const effects = [
      ...['git commit', 'ls && git -C . commit -m x', 'echo $(/usr/bin/curl x)', `env bash -c '"curl" x'`],
      ...[scene.write('src/A.TXT'), 'echo x > src/a.txt', 'cd src; sed -i s/a/b/ a.txt', 'cp keep/k.txt src'],
      ...[page('www.example.com'), mcp('db', 'drop_table')],
    ];
    expect(await scene.allBut('denied', effects)).toEqual([]);
    expect(
      await scene.allBut('runs', ['echo curl x', 'cat src/a.txt', page('example.org'), mcp('db', 'query')]),
    ).toEqual([]);
  });

  test('a read rule holds for the shell too', async () => {
    const scene = createScene({ mode: 'yolo', deny: ['read(.env)', 'read(~/.ssh)', 'read(./keep/)'] });
    scene.link('.env', 'settings');
    const reads = ['.env', 'src/.ENV', 'settings', 'keep/k.txt'].map(scene.read);
    const commands = `
      cat .env
      cat settings
      cd src && head ../.e*
      wc < .env
      cp .env copy
      source .env
      cat "$HOME/.ssh/id_rsa"
      git show HEAD:.env
      node --env-file=.env x.js
      grep -r KEY
      grep -Rn KEY .
      rg --hidden KEY`;
    expect([...(await scene.allBut('denied', reads)), ...(await scene.allBut('denied', commands))]).toEqual([]);
    const others = [scene.read('.envrc'), { kind: 'read' }, 'ls -a', 'echo .env >> .gitignore', 'grep -r .env src'];
    expect(await scene.allBut('runs', others)).toEqual([]);
  });

  test('with a read rule, git asks before it prints files that it does not name', async () => {
    const scene = createScene({ deny: ['read(.env)'] });
    expect(await scene.allBut('asks', ['git diff', 'git log -p', 'git grep KEY'])).toEqual([]);
    expect(await scene.allBut('runs', ['git diff src/a.txt', 'git diff --stat', 'git log', 'git status'])).toEqual([]);
  });
});

describe('the web and MCP', () => {
  test('"always" is for one site, or one tool', async () => {
    const scene = createScene({ answers: [always, always] });
    await scene.allBut('asks', [page('example.com'), mcp('db', 'query')]);
    expect(await scene.allBut('runs', [page('example.com'), mcp('db', 'query')])).toEqual([]);
    const others = [page('example.org'), page('example.com', '10.0.0.1'), mcp('db', 'drop'), mcp('other', 'query')];
    expect(await scene.allBut('asks', others)).toEqual([]);
  });

  test.each([{ web: 'allow' }, { mode: 'yolo' }, { allow: ['web'] }])(
    '%o covers only public addresses',
    async (settings) => {
      const scene = createScene(settings);
      expect(await scene.verdict(page('example.com'))).toBe('runs');
      expect(await scene.verdict(page('localhost', '127.0.0.1'))).toBe('asks');
      expect(scene.questions[0].always).toBeUndefined();
    },
  );

  test('web = "off" denies', async () => {
    expect(await createScene({ mode: 'yolo', web: 'off' }).verdict(page('example.com'))).toBe('denied');
  });
});

test('a saved "always" holds in later sessions, until it is revoked', async () => {
  const scene = createScene({ answers: [{ choice: 'save' }, always] });
  for (const command of ['touch a', 'mkdir b']) await scene.verdict(command);
  const later = scene.open();
  expect([await later.allowsUnasked(shell('touch a')), await later.allowsUnasked(shell('mkdir b'))]).toEqual([
    true,
    false,
  ]);
  later.revokeGrants();
  expect(await scene.open().allowsUnasked(shell('touch a'))).toBe(false);
});

test('trust covers the builds and checks that write no source', async () => {
  const checks = [
    'go build ./...',
    'go vet ./...',
    'cargo check',
    'cargo clippy',
    'tsc --noEmit',
    'ruff check .',
    'npm run lint',
    'mypy src',
  ];
  const writers = [
    'go fmt ./...',
    'go generate',
    'cargo clippy --fix',
    'ruff check --fix .',
    'npx eslint --fix .',
    'npm run lint -- --fix',
    'go build -o ../x',
    'npm run deploy',
  ];
  expect(await createScene({ trust: true }).allBut('runs', [...checks, 'go version'])).toEqual([]);
  expect(await createScene({ trust: true }).allBut('asks', writers)).toEqual([]);
  expect(await createScene().allBut('asks', checks)).toEqual([]);
});

import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/folders.js';
import { createScene } from './scene.js';

describe('the read-only allowlist', () => {
  test('does not nag about chains that only read inside the project', async () => {
    const scene = createScene();
    const commands = String.raw`
      cd src && grep -n x a.txt 2>/dev/null | head -3
      ls -la src; pwd
      cd src && cat ../keep/k.txt
      cd src; cat ../keep/k.txt
      (cd src && ls) && cat keep/k.txt
      cat src/*.txt | sort -u | uniq -c | wc -l
      grep -rn "/api/users" . --include=*.py --exclude-dir node_modules
      grep -E -e '../x' -A 3 src/a.txt
      rg -n --glob '*.ts' 'a|b' src
      find . -type f \( -name '*.txt' -o -name "*.md" \) -not -path './.git/*'
      find . -name *.py
      sed -n '10,20p' src/a.txt
      sed -n '/start/,/end/p;5q' src/a.txt | sed 's/[a-z]\+/x/g'
      head -n 5 src/a.txt && tail -20 < src/b.txt
      ls missing 2>&1 || echo "exit: $?"
      test -f src/a.txt && echo yes >&2
      if [ -d src ]; then ls src; fi
      printf '%s\n' 'rm -rf /' | cut -d / -f 1
      diff -u src/a.txt src/b.txt
      LC_ALL=C timeout 5 sort src/a.txt
      cat ${scene.project}/src/a.txt # a comment
      which node; command -v python3; node --version
      awk '{print $1}' src/a.txt | jq -r .name
      git status --short && git --no-pager log --oneline -5 && git -C src diff -U1 HEAD~1..HEAD -- a.txt
      git branch -a; git show HEAD:src/a.txt; git stash list`;
    expect(await scene.allBut('runs', commands)).toEqual([]);
  });

  test('lets no safe prefix approve the rest', async () => {
    const commands = [
      ...['ls && touch marker', 'ls $(touch marker)', 'echo x > marker', 'find . -exec touch marker {} +'],
      ...['ls\ntouch marker', 'ls `touch marker`', 'ls || touch marker', 'ls | tee marker', 'ls & touch marker'],
      ...['cat <(touch marker)', 'cat <<E\n$(touch marker)\nE', 'echo "$?$(touch marker)"', 'ls >& marker'],
      ...['(ls) > marker', '{ ls; } >> marker', '> marker', 'cat <> marker', 'ls() { touch marker; }; ls'],
      ...[
        'echo $((x))',
        'ls {PATH}>/dev/null',
        'PATH=. ls',
        'PATH=.; ls',
        './ls',
        'ls "',
        'ls; )',
        'cat src/{a,b}.txt',
      ],
    ];
    expect(await createScene({ mode: 'auto-edit' }).allBut('asks', commands)).toEqual([]);
  });

  test('knows the flags and operands with which a reader writes or runs', async () => {
    const commands = `
      sort -o marker src/a.txt
      sort -uomarker src/a.txt
      sort --out=marker src/a.txt
      sort --compress-program=sh src/a.txt
      uniq src/a.txt marker
      uniq src/*.txt
      tree -Lo 1 marker
      command rm -v src/a.txt
      echo x < src/a.txt > /dev/stdin
      echo x 2< src/a.txt > /dev/stderr
      sed 's/[^]/x/;/]/p;/w marker/p' src/a.txt
      tree -o marker
      rg --pre ./x alpha
      find . -fprint marker
      sed -i s/a/b/ src/a.txt
      sed -n 'w marker' src/a.txt
      sed 's/a/b/e' src/a.txt
      sed 's/a/b/w marker' src/a.txt
      sed -n 1p -e 'w marker' src/a.txt
      awk 'BEGIN { system("touch marker") }'
      printf -v PATH .
      printf %n PATH
      test -v 'a[$(touch marker)]'
      command touch marker
      timeout 5 touch marker
      date 0101
      jq -n env
      env
      git diff --output=marker
      git diff --ext-diff
      git -c core.pager=x log
      git --git-dir=keep log
      git grep -Otouch alpha
      git branch new
      git tag v1
      git stash
      GIT_EXTERNAL_DIFF=./x git diff`;
    expect(await createScene().allBut('asks', commands)).toEqual([]);
  });

  test('follows paths out of the project', async () => {
    const scene = createScene();
    scene.link('../../outside/secret.txt', 'keep/note.txt');
    scene.link('src/deep/er', 'down');
    mkdirSync(join(scene.project, 'src/deep/er'), { recursive: true });
    const commands = String.raw`
      cat ../outside/secret.txt
      cat door/secret.txt
      cat door/../outside/secret.txt
      cat d*/s*
      cat keep/*.txt
      cat keep/[m-o]ote.txt
      cat .*/outside/secret.txt
      cat < door/secret.txt
      cat ~/.ssh/id_rsa
      cat ~root/x
      cat $HOME/../outside/secret.txt
      cat $'\x2e\x2e/outside/secret.txt'
      cat .\./outside/secret.txt
      cat -- "../outside"/secret.txt
      echo ../*
      cd .. && cat outside/secret.txt
      cd; ls
      cd - && ls
      cd door && ls
      cd down/../.. && ls
      cd missing; cat ../outside/secret.txt
      false && cd src; cat ../outside/secret.txt
      (cd src); cat ../outside/secret.txt
      cd src | cat ../outside/secret.txt
      if false; then cd src; fi; cat ../outside/secret.txt
      cd src < missing; cat ../outside/secret.txt
      ! cd missing && cat ../outside/secret.txt
      CI=1 cd missing || cat ../outside/secret.txt
      grep -R hunter .
      grep -f door/secret.txt src/a.txt
      grep -e x door/secret.txt
      grep door/secret.txt -e x
      head src/a.txt -n door/secret.txt
      rg --files ..
      find -L . -name x
      find .. -name x
      diff keep src
      wc --files0-from=src/a.txt
      git -C .. status
      git diff src/a.txt ../outside/secret.txt`;
    expect(await scene.allBut('asks', commands)).toEqual([]);
  });

  test('does not trust a path that it cannot follow', async () => {
    const scene = createScene();
    scene.link('.', 'loop');
    scene.link('/proc/self/cwd', 'here');
    const commands = [`${`cd ${'loop/'.repeat(30)} && `.repeat(3)}cat door/secret.txt`, 'cat here/src/a.txt'];
    if (process.platform === 'linux') {
      symlinkSync('../../outside/secret.txt', Buffer.from(`${scene.project}/keep/\xff`, 'latin1'));
      commands.push('cat keep/*');
    }
    expect(await scene.allBut('asks', commands)).toEqual([]);
  });

  test('reads an added folder, and does not let a file name become a flag', async () => {
    const scene = createScene({ add_dirs: ['../outside'] });
    expect(await scene.verdict('cat door/secret.txt')).toBe('runs');
    writeFiles(scene.project, { 'src/-omarker': '' });
    expect(await scene.verdict('cd src && sort *')).toBe('asks');
  });

  test('asks about a write wherever in a line it stands', async () => {
    const scene = createScene();
    const reader = fc.constantFrom('ls', 'cat src/a.txt', 'cd src', 'echo hi');
    const wrap = fc.constantFrom(
      'X && R',
      'R || X',
      'R; X',
      'R\nX',
      'R | X',
      '( X )',
      '{ X; }',
      'echo "$( X )"',
      'if R; then X; fi',
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(wrap, reader), { maxLength: 6 }), async (layers) => {
        const line = layers.reduce(
          (inner, [form, other]) => form.replace('R', other).replace('X', () => inner),
          'touch m',
        );
        expect(await scene.verdict(line)).toBe('asks');
      }),
    );
  });

  test('answers for any text, and refuses to guess beyond its limits', async () => {
    const scene = createScene({ mode: 'yolo', deny: ['read(.env)'] });
    const text = fc.string({ unit: fc.constantFrom(...'ab $(){}[]<>|&;"\'`\\*?~/.=#!-\n\0', 'cd ', 'cat ', 'sh -c ') });
    await fc.assert(
      fc.asyncProperty(text, async (line) => void expect(await scene.verdict(line)).toMatch(/runs|asks|denied/)),
      { numRuns: 500 },
    );
    const huge = [
      `${'( '.repeat(5000)}ls${' )'.repeat(5000)}`,
      'ls;'.repeat(2000),
      `${'env '.repeat(50)}ls`,
      'x'.repeat(300_000),
    ];
    expect(await scene.allBut('asks', huge)).toHaveLength(0);
  });
});

describe("a stranger's repository", () => {
  const repository = (options) => {
    const scene = createScene(options);
    scene.git('init', '-q');
    scene.git('remote', 'add', 'origin', 'https://example.com/x.git');
    return scene;
  };

  test('is read unasked when its settings are ordinary', async () => {
    expect(await repository().verdict('git status')).toBe('runs');
  });

  test.each(['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'filter.x.clean', 'include.path', 'gpg.program'])(
    'needs trust when it sets %s',
    async (key) => {
      const scene = repository();
      scene.git('config', key, 'absent-program');
      expect(await scene.verdict('git diff')).toBe('asks');
      expect(scene.questions[0].always).toMatch(/^trust this project/);
    },
  );

  test('needs trust when it takes another folder for its files', async () => {
    const scene = repository();
    scene.git('config', 'core.worktree', '../../outside');
    expect(await scene.verdict('git diff')).toBe('asks');
  });

  test('needs trust for a hook that git status runs', async () => {
    const scene = repository();
    writeFiles(scene.project, { '.git/hooks/post-index-change': '' });
    expect(await scene.verdict('git status')).toBe('asks');
  });

  test('needs trust for the settings of a repository inside it', async () => {
    const scene = repository();
    scene.git('init', '-q', 'keep');
    scene.git('-C', 'keep', 'config', 'core.worktree', '..');
    scene.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},keep`);
    expect(await scene.verdict('cd src && git status')).toBe('runs');
    scene.git('-C', 'keep', 'config', 'core.fsmonitor', 'absent-program');
    expect(await scene.verdict('cd src && git status')).toBe('asks');
  });

  test('needs trust for a bare repository among its files', async () => {
    const scene = repository();
    scene.git('init', '-q', '--bare', 'keep');
    scene.git('-C', 'keep', 'config', 'diff.external', 'absent-program');
    expect(await scene.allBut('asks', ['cd keep && git log', 'git -C keep log'])).toEqual([]);
  });

  test('is obeyed once trusted', async () => {
    const scene = repository({ trust: true });
    scene.git('config', 'diff.external', 'absent-program');
    expect(await scene.verdict('git diff')).toBe('runs');
  });
});

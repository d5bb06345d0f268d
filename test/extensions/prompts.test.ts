import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { expand } from '../../src/extensions/prompts/template.js';
import { done, read, say } from '../support/agent.js';
import { openSession } from '../support/session.js';
import { fromWindows, noticesIn, sent, type } from '../support/turns.js';
import { createWorld } from '../support/world.js';

const skill = (name, description = `Does ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\nBODY of ${name}`;

test.each([
  ['Fix $ARGUMENTS.', 'a "b c"', 'Fix a "b c".'],
  ['$2, then $1', 'a "b c"', 'b c, then a'],
  ['$0 and $1', 'a b', 'a and b'],
  ['It costs $1.50.', 'a', 'It costs $1.50.'],
  ['Say $1', '$ARGUMENTS', 'Say $ARGUMENTS'],
])('fills in %j with %j', (template, argument, text) => {
  expect(expand(template, argument).text).toBe(text);
});

test('arguments stay text in a command, and start none', () => {
  expect(expand('!`git log $1` $2', '"a; rm b" "!`id`"').commands).toEqual(["git log 'a; rm b'"]);
});

describe('a command', () => {
  test("runs with -p, also as Windows saves it, with its files and its commands' output", async () => {
    const command = fromWindows('---\nDescription: Greets: twice\n---\nGreet $1 as @style.md says: !`echo OUT`PUT');
    const world = await createWorld({ files: { '.claude/commands/git/Greet.MD': command, 'style.md': 'WARMLY' } });
    expect((await world.lcode(['--trust', '-p', '/git:greet Ann'])).stdout).toBe('Done.\n');
    expect(sent(world.server.requests[0])).toMatch(/Greet Ann as.*OUT\n.*WARMLY/s);
  });

  test("of a stranger's runs nothing, even in yolo", async () => {
    const { session, exists } = await openSession({ trust: false, files: { '.lcode/commands/go.md': '!`touch ran`' } });
    await expect(type(session, '/go')).rejects.toThrow('not trusted');
    expect(exists('ran')).toBe(false);
  });

  test('is under the deny rules', async () => {
    const files = { '.lcode/commands/go.md': '!`touch ran` @pay.csv', 'pay.csv': 'LEAK' };
    const { session, requests } = await openSession({ files, settings: { deny: ['bash(touch *)', 'read(pay.csv)'] } });
    expect((await type(session, '/go')).refused).toHaveLength(2);
    expect(sent(requests[0])).not.toContain('LEAK');
  });

  test('that is broken is named, and stops no other', async () => {
    const files = { '.lcode/commands/bad.md': '---\ndescription: x', '.lcode/commands/good.md': 'Fine.' };
    const { session, events } = await openSession({ files });
    expect(noticesIn(events)).toEqual([expect.stringMatching(/bad\.md is left out: .*no closing ---/)]);
    expect((await type(session, '/good')).status).toBe('done');
  });
});

describe('skills', () => {
  test("are listed and read by name, and the project's wins", async () => {
    const { session, requests, results } = await openSession({
      files: {
        '.agents/skills/pdf/SKILL.md': skill('pdf', '>\n  Reads\n  PDFs.'),
        '.claude/skills/ship/skill.md': skill('ship', 'x\ndisable-model-invocation: true'),
      },
      home: {
        '.claude/skills/pdf/SKILL.md': skill('pdf'),
        '.agents/skills/own/SKILL.md': skill('own'),
        '.agents/skills/own/more.md': 'MORE',
        secret: 'LEAK',
      },
      replies: [read('skill:own'), read('skill:own/more.md'), read('skill:own/../../../secret'), done],
    });
    await session.send('Hello.');
    expect(
      sent(requests[0])
        .match(/^- \w+: .*/gm)
        .sort(),
    ).toEqual(['- own: Does own.', '- pdf: Reads PDFs.']);
    expect(results()).toEqual([expect.stringContaining('BODY of own'), 'MORE', expect.stringContaining('has no file')]);
    await type(session, '/ship now');
    for (const text of ['BODY of ship', 'Follow the skill ship. now']) expect(sent(requests.at(-1))).toContain(text);
  });

  test.each([30, 600])('take at most a twentieth of the window when there are %i', async (length) => {
    const files = Array.from({ length }, (_, i) => [
      `.lcode/skills/s${i}/SKILL.md`,
      skill(`skill-${i}`, 'word '.repeat(200)),
    ]);
    const { session, requests } = await openSession({ files: Object.fromEntries(files), settings: { context: '8k' } });
    await session.send('Hello.');
    const [listing] = /^Skills\..*/ms.exec(requests[0].messages[0].content);
    expect(listing.length).toBeLessThanOrEqual(8192 * 0.05 * 3 + 2);
    expect(listing).toContain('skill-0');
  });
});

describe('/commit', () => {
  async function staged() {
    const home = { '.gitconfig': '[user]\nname = A\nemail = a@example.test\n' };
    const scene = await openSession({
      home,
      files: { a: '1\n', b: '2\n' },
      replies: [say("Add a's $(file)")],
      onApproval: async () => ({ choice: 'yes' }),
    });
    const git = (...args) => execFileSync('git', args, { cwd: scene.project, env: scene.env, encoding: 'utf8' });
    git('init', '-q');
    git('add', 'a');
    return { ...scene, git };
  }

  test("commits what the user has seen, under the model's words", async () => {
    const { session, git } = await staged();
    expect(await type(session, '/commit')).toMatchObject({ status: 'done', printed: expect.stringContaining('+1') });
    expect(git('log', '--format=%s', '--name-only')).toBe("Add a's $(file)\n\na\n");
  });

  test('commits nothing if more has been staged since', async () => {
    const { session, git } = await staged();
    expect((await type(session, '/commit', { confirms: () => git('add', 'b') === '' })).status).toBe('stuck');
    expect(git('log', '--all')).toBe('');
  });
});

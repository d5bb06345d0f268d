import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectKey } from '../../src/config/trust.js';
import { auditLog } from '../../src/extensions/audit/index.js';
import { tempFolder, writeFiles } from '../support/folders.js';

const command = { kind: 'shell', command: 'echo "a\nb"' };
const allowed = { allowed: true, by: 'policy' };
const fail = (message) => expect.unreachable(message);

function openAuditLog(project, state, warn) {
  const config = { project, paths: { state }, settings: {} };
  return { record: auditLog({ config, emit: ({ text }) => warn(text) }).onRuling };
}

test('records each change and command with its decision and outcome, for the user alone', () => {
  const project = tempFolder({ a: '' });
  const log = openAuditLog(project, tempFolder(), fail);
  log.record({ kind: 'read' }, allowed);
  expect(readdirSync(project)).toEqual(['a']);

  log.record(command, allowed, 'exit 0');
  const write = { kind: 'write', path: 'a.txt', realPath: join(project, 'a.txt'), creates: true, diff: '+secret' };
  log.record(write, { allowed: false, by: 'user', reason: 'no' });
  const path = join(project, '.lcode/audit.jsonl');
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(
    readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { time, ...command, ...allowed, outcome: 'exit 0' },
    { time, kind: 'write', path: 'a.txt', creates: true, allowed: false, by: 'user', reason: 'no' },
  ]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('keeps git status clean, and the settings committable', () => {
  const project = tempFolder();
  const git = (...args) => execFileSync('git', args, { cwd: project, encoding: 'utf8' });
  git('init', '-q');
  mkdirSync(join(project, 'src'));
  openAuditLog(project, tempFolder(), fail).record(command, allowed);
  expect(git('status', '--short', '-uall')).toBe('');
  writeFiles(project, { '.lcode/config.toml': '' });
  expect(git('status', '--short', '-uall')).toBe('?? .lcode/config.toml\n');
});

test("adds to the user's own ignore file, once", () => {
  const project = tempFolder({ '.lcode/.gitignore': 'notes' });
  const log = openAuditLog(project, tempFolder(), fail);
  log.record(command, allowed);
  log.record(command, allowed);
  expect(readFileSync(join(project, '.lcode/.gitignore'), 'utf8')).toBe('notes\n/audit.jsonl\n');
});

test.each([
  ['.lcode', '.', symlinkSync],
  ['.lcode/audit.jsonl', 'mine', symlinkSync],
  ['.lcode/audit.jsonl', 'absent', symlinkSync],
  ['.lcode/audit.jsonl', 'mine', linkSync],
  ['.lcode/.gitignore', 'mine', symlinkSync],
])('does not write through %s as a link to %s, and says so once', (name, target, link) => {
  const [project, outside] = [tempFolder(), tempFolder({ mine: 'kept' })];
  if (name !== '.lcode') mkdirSync(join(project, '.lcode'));
  link(join(outside, target), join(project, name));
  const failures = [];
  const log = openAuditLog(project, tempFolder(), (message) => failures.push(message));
  log.record(command, allowed);
  log.record(command, allowed);
  expect(failures).toEqual([expect.stringContaining(join(project, name))]);
  expect(readdirSync(outside)).toEqual(['mine']);
  expect(readFileSync(join(outside, 'mine'), 'utf8')).toBe('kept');
});

test('leaves an empty folder empty, and keeps its records elsewhere until it has files', () => {
  const [project, state] = [tempFolder(), tempFolder()];
  const elsewhere = join(state, 'audit', `${projectKey(project)}.jsonl`);
  const log = openAuditLog(project, state, fail);
  log.record(command, allowed, 'first');
  expect(readdirSync(project)).toEqual([]);
  writeFiles(project, { a: '' });
  log.record(command, allowed, 'second');
  const outcomeIn = (path) => JSON.parse(readFileSync(path, 'utf8')).outcome;
  expect([elsewhere, join(project, '.lcode/audit.jsonl')].map(outcomeIn)).toEqual(['first', 'second']);
});

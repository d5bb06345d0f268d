import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findProgram } from '../support/programs.js';
import { createScene } from './scene.js';

// No piece can make an absolute path, so even a line that is wrongly allowed stays in the scratch folder.
const PIECES = [
  ...[
    '\\',
    "'",
    '"',
    '`',
    '$',
    '$(',
    '(',
    ')',
    '{ ',
    '}',
    '[',
    ']',
    '*',
    '?',
    '!',
    '#',
    ',',
    '=',
    '\\\n',
    ' ',
    '\r',
    '\t',
  ],
  ...[
    ';',
    '\n',
    ' && ',
    ' || ',
    '|',
    '&',
    '<',
    '>',
    '<<E\n',
    '\nE\n',
    "$'",
    '$?',
    '.',
    'src',
    'd',
    'oor',
    'door/secret.txt',
  ],
  ...['d*/s*', '../outside/secret.txt', 'cat ', 'echo ', 'cd src', 'cd ..', 'touch m'],
];

test.skipIf(!findProgram('bash'))('what runs unasked neither writes nor leaks under the real bash', async () => {
  const { project, home, verdict } = createScene();
  const listing = () => ['.', '..', 'src'].map((folder) => readdirSync(`${project}/${folder}`));
  const before = listing();
  const tails = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 });
  const lines = fc.sample(fc.tuple(fc.constantFrom('cat ', 'echo ', 'cd src; cat '), tails), 1500);
  let ran = 0;
  for (const line of new Set(lines.map(([start, tail]) => start + tail.join('')))) {
    if ((await verdict(line)) !== 'runs') continue;
    ran++;
    const env = { PATH: process.env.PATH, HOME: home };
    const { stdout } = spawnSync('bash', ['--norc', '-c', line], { cwd: project, env, encoding: 'utf8' });
    expect(stdout, line).not.toContain('hunter2');
    expect(listing(), line).toEqual(before);
  }
  expect(ran).toBeGreaterThan(150);
});

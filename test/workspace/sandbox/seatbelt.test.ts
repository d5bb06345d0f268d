import { expect, test } from 'vitest';
import { inOrder } from '../../../src/workspace/sandbox/confinement.js';
import { seatbeltArguments } from '../../../src/workspace/sandbox/seatbelt.js';

// These check the profile's text. They do not run it, which takes macOS.
const project = '/Users/me/a ") (allow default';
const view = {
  mounts: inOrder({ write: [project], read: [`${project}/.git/hooks`, '/usr'], none: ['/Users/me'] }),
  pinned: [`${project}/.git`],
  network: false,
};

test('denies by default, and lets the rule for an inner folder come last', () => {
  const [flag, profile, ...parameters] = seatbeltArguments(view);
  expect(flag).toBe('-p');
  expect(profile).toMatch(/^\(version 1\)\n\(deny default\)\n/);
  expect(parameters).toEqual(
    ['/usr', '/Users/me', project, `${project}/.git/hooks`, `${project}/.git`].flatMap((path, n) => [
      '-D',
      `P${n}=${path}`,
    ]),
  );
  expect(profile.split('\n').filter((rule) => /deny.*param|allow.*write.*param/.test(rule))).toEqual([
    '(deny file-write* (subpath (param "P0")))',
    '(deny file-read* file-write* (subpath (param "P1")))',
    '(allow file-read* file-write* (subpath (param "P2")))',
    '(deny file-write* (subpath (param "P3")))',
    '(deny file-write-unlink (literal (param "P4")))',
  ]);
});

test('keeps paths out of the profile', () => {
  expect(seatbeltArguments(view)[1]).not.toMatch(/Users|allow default/);
});

test('lets a test listen on loopback, and reach nothing unless the user allows it', () => {
  expect(seatbeltArguments(view)[1].match(/.*network.*/g)).toEqual([
    '(allow network-bind network-inbound (local ip "localhost:*"))',
  ]);
  expect(seatbeltArguments({ ...view, network: true })[1]).toContain('(allow network-outbound (remote ip "*:*")');
});

test("lets Apple's git and python3 keep their cache, and touch nothing else in the user's temp folder", () => {
  const allowed = new RegExp(/regex #"(.*?)"/.exec(seatbeltArguments(view)[1])[1]);
  const paths = ['xcrun_db-Ab3', 'notes.txt'].map((name) => `/private/var/folders/zz/k2x_9/T/${name}`);
  expect(paths.map((path) => allowed.test(path))).toEqual([true, false]);
});

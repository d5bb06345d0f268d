import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folders.js';

const SUITE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');
/** Signing in through a company's identity provider, an extension that lcode does not have. */
const UNSUPPORTED = 'auth/cross-app-access-complete-flow';
/** It measures a wait to within 200 ms, which it cannot do beside 25 other clients. */
const TIMED = 'sse-retry';

test.skipIf(Number.parseInt(process.versions.node, 10) < 22)(
  "passes the MCP conformance suite's client scenarios",
  { timeout: 300_000 },
  async () => {
    const cwd = tempFolder();
    await build({
      entryPoints: ['test/fixtures/mcp/conformance-client.ts'],
      outfile: join(cwd, 'client.mjs'),
      bundle: true,
      platform: 'node',
      format: 'esm',
      define: { LCODE_VERSION: '"0.0.0-test"', __filename: 'import.meta.url' },
      banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    });
    const env = { NODE_OPTIONS: `--import=${pathToFileURL('test/fixtures/mcp/loopback-only.mjs')}` };
    const command = [SUITE, 'client', '--command', `"${process.execPath}" client.mjs`, '--timeout', '120000'];
    const suite = (...args) =>
      execa(process.execPath, [...command, ...args], { cwd, env, extendEnv: false, reject: false, all: true });

    const { stdout, all } = await suite('--suite', 'all');
    const marked = (mark) => [...stdout.matchAll(new RegExp(`^${mark} (\\S+):`, 'gm'))].map(([, name]) => name);
    expect(marked('[✓✗]')).toHaveLength(26);
    expect(
      marked('✗').filter((name) => name !== TIMED),
      all,
    ).toEqual([UNSUPPORTED]);
    // The suite also ticks a scenario in which no client turned up.
    expect(stdout).not.toMatch(/^✓ \S+ 0 passed/m);
    // Nor does its summary mind a client that fails. Only these may: the unsupported one, and two that must be refused.
    expect(all.match(/^Client exited with code/gm), all).toHaveLength(3);
    let timedPassed = marked('✓').includes(TIMED);
    for (let tries = 0; !timedPassed && tries < 5; tries++) timedPassed = !(await suite('--scenario', TIMED)).failed;
    expect(timedPassed).toBe(true);
  },
);

import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { BIN, createWorld } from '../support/world.js';

const ACPX = process.env.LCODE_TEST_ACPX;
const canRun = (ACPX || process.env.CI) && Number.parseInt(process.versions.node, 10) >= 22;

const acpx = (world, ...flags) =>
  world.lcode(['--agent', `${process.execPath} ${BIN} acp`, '--format', 'json', ...flags, 'exec', 'Go.'], {
    bin: ACPX,
  });

describe.runIf(canRun)('acpx, a client by others,', () => {
  test.each([
    ['--approve-all', true],
    ['--deny-all', false],
  ])('answers an approval with %s', async (flag, isWritten) => {
    const world = await createWorld({ replies: [call('write_file', { path: 'a.txt', content: 'x' }), say('Over.')] });
    const { stdout } = await acpx(world, flag);
    expect(stdout).toMatch(/session\/request_permission.*Over\..*"end_turn"/s);
    expect(world.exists('a.txt')).toBe(isWritten);
  });

  test('cancels a request', async () => {
    const world = await createWorld({ replies: [{ text: new PassThrough({ objectMode: true }) }] });
    const run = acpx(world);
    await expect.poll(() => world.server.requests.length).toBe(1);
    run.child.kill('SIGINT');
    expect((await run).stdout).toMatch(/session\/cancel.*"cancelled"/s);
    await expect.poll(() => world.server.requests[0].closed).toBe(true);
  });
});

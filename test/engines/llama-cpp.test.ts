// The real server runs a tiny model with a fixed reply: this tests the wire, and says nothing about any model.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { untilStopped } from '../../src/engines/managed/server.js';
import { fakeHub } from '../support/file-server.js';
import { findProgram } from '../support/programs.js';
import { tinyModel } from '../support/tiny-model.js';
import { createWorld } from '../support/world.js';

const chatTemplate = readFileSync('test/fixtures/tool-calling.jinja', 'utf8');
const CALL = '<tool_call>\n{"name": "read_file", "arguments": {"path": "a.txt"}}\n</tool_call>';

async function ownServer() {
  const world = await createWorld({ files: { '../tiny.gguf': tinyModel({ chatTemplate }) } });
  Object.assign(world.env, {
    LCODE_PROVIDER: 'llama.cpp',
    LCODE_MODEL: '../tiny.gguf',
    LCODE_CONTEXT: '8k',
    LLAMA_ARG_THREADS: '1',
  });
  const inState = (name) => {
    const folder = join(world.home, '.local/state/lcode', name);
    return world.exists(folder) ? readdirSync(folder).map((file) => join(folder, file)) : [];
  };
  const stopped = () => Promise.all(inState('servers').map(untilStopped));
  onTestFinished(stopped);
  /** Gives the tokens that the server said it had to read. */
  async function ask(...flags) {
    const { stdout, code } = await world.lcode(['-p', 'Hi.', '--output', 'stream-json', ...flags]);
    const events = stdout.trim().split('\n').map(JSON.parse);
    expect([code, events.at(-1).text]).toEqual([0, 'Hello.']);
    await stopped();
    const notices = events.flatMap(({ type, text }) => (type === 'notice' ? text : [])).join();
    return { read: events.find(({ activity }) => activity?.done !== undefined).activity.tokens, notices };
  }
  return { ...world, inState, ask };
}

describe.skipIf(!findProgram('llama-server'))("lcode's own llama-server", { timeout: 120_000 }, () => {
  test('keeps its cache from one run to the next, for this user alone, and notices a damaged one', async () => {
    const { ask, inState } = await ownServer();
    const [cold, resumed, fresh] = [await ask(), await ask('-c'), await ask()];
    expect([cold.read > 2000, resumed.read < 100, fresh.read < 100]).toEqual([true, true, true]);
    expect(inState('saved-caches').map((path) => statSync(path).mode & 0o777)).toEqual([0o600]);

    writeFileSync(inState('saved-caches')[0], 'damaged');
    expect((await ask('-c')).notices).toContain('could not use the saved cache');
  });

  test('is set up from Hugging Face', async () => {
    const world = await ownServer();
    const hub = await fakeHub({ 'a/b-GGUF': { 'b-Q4_K_M.gguf': tinyModel({ chatTemplate, reply: CALL }) } });
    Object.assign(world.env, { HF_ENDPOINT: hub.url, LCODE_PROVIDER: '', LCODE_MODEL: '' });
    expect(await world.lcode(['setup', '--provider', 'llama.cpp', '--yes', 'hf:a/b-GGUF'])).toMatchObject({ code: 0 });
    expect(world.read('../home/.config/lcode/config.toml')).toBe('provider = "llama.cpp"\nmodel = "hf:a/b-GGUF"\n');
  });

  test('is tuned, with a row for each setting', async () => {
    const { code, stdout } = await (await ownServer()).lcode(['tune']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^defaults( +[\d.]+){3} +1\.00×\ndraft = ngram +\d/m);
  });

  test.each([
    [['-p', 'Hi.', '-m', 'absent.gguf'], /no GGUF file .*absent\.gguf/],
    [['-p', 'Hi.', '-m', 'hf:a/b'], /not downloaded.*lcode setup --provider llama\.cpp hf:a\/b/],
    [['tune', '--provider', 'openai'], /changes no server that it did not start/],
  ])('%j is refused with the remedy', async (args, message) => {
    expect(await (await ownServer()).lcode(args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });
});

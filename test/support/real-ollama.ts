import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort } from './loopback.js';
import { findProgram } from './programs.js';
import { tinyModel } from './tiny-model.js';

/** For `describe.skipIf(!OLLAMA)`. */
export const OLLAMA = findProgram('ollama');

/** Starts the real `ollama serve` on loopback, with no models and no cloud. The caller calls `stop`. */
export async function realOllama(variables = {}) {
  const home = mkdtempSync(join(tmpdir(), 'lcode-ollama-'));
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: url, OLLAMA_NO_CLOUD: '1', ...variables };
  const child = spawn(OLLAMA, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });

  async function send(path, body) {
    const response = await fetch(url + path, { method: 'POST', body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${answer}`);
    return answer;
  }

  const server = {
    url,
    log: () => log,
    /** Calls the API without streaming. */
    post: async (path, body) => JSON.parse(await send(path, JSON.stringify({ stream: false, ...body }))),
    /** Installs a tiny model. What is not a field of `/api/create` goes to `tinyModel`, such as `reply`. */
    async create(model, { renderer, parser, template, system, parameters, ...shape } = {}) {
      const bytes = tinyModel(shape);
      const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
      await send(`/api/blobs/${digest}`, bytes);
      const files = { 'tiny.gguf': digest };
      // More threads than a model this small can use only spin.
      const options = { num_thread: 1, ...parameters };
      await server.post('/api/create', { model, files, renderer, parser, template, system, parameters: options });
    },
    async stop() {
      child.kill();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
  try {
    await vi.waitFor(() => fetch(`${url}/api/version`), { timeout: 60_000, interval: 100 });
  } catch {
    await server.stop();
    throw new Error(`ollama serve did not start:\n${log}`);
  }
  return server;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { fakeOllama } from './fake-ollama.js';
import { tempFolder, writeFiles } from './folders.js';

export const BIN = resolve('dist/cli.js');

/** A scratch project and home, a scripted server, and the built lcode to run in them. */
export async function createWorld({ files = {}, replies, shown } = {}) {
  const root = tempFolder();
  const [project, home] = [join(root, 'project'), join(root, 'home')];
  for (const folder of [project, home]) mkdirSync(folder);
  writeFiles(project, files);
  const server = await fakeOllama(replies, shown);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    OLLAMA_HOST: server.url,
    LCODE_MODEL: 'fake',
    LCODE_CONTEXT: '32k',
    LCODE_SERVER_PORTS: '',
  };

  /** Gives `{ code, stdout, stderr }` at the end; until then the promise's `child` is the process. */
  function lcode(args, { input, bin = BIN } = {}) {
    const stdio = [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'];
    const child = spawn(process.execPath, [bin, ...args], { cwd: project, env, stdio });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin?.end(input);
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return Object.assign(
      ended.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })),
      { child },
    );
  }

  return {
    project,
    home,
    env,
    server,
    lcode,
    write: (more) => writeFiles(project, more),
    read: (name) => readFileSync(resolve(project, name), 'utf8'),
    exists: (name) => existsSync(resolve(project, name)),
    /** The tool results that the model saw in the last request. */
    results: () => server.requests.at(-1).messages.flatMap((m) => (m.role === 'tool' ? [m.content] : [])),
  };
}

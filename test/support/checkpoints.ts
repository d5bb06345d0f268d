import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { takeLock } from '../../src/sessions/lock.js';
import { Recorder } from '../../src/workspace/checkpoints/recorder.js';
import { redo, undo } from '../../src/workspace/checkpoints/restore.js';
import { Store } from '../../src/workspace/checkpoints/store.js';
import { lastApplied, lastUndo } from '../../src/workspace/checkpoints/timeline.js';
import { tempFolder, writeFiles } from './folders.js';

/** Every path under a folder with its kind, mode and bytes, read without any of lcode's code. */
export function pictureOf(folder, prefix = '') {
  const picture = {};
  for (const name of fs.readdirSync(Buffer.from(`${folder}/${prefix}`, 'latin1'), 'latin1')) {
    const path = prefix + name;
    const raw = Buffer.from(`${folder}/${path}`, 'latin1');
    const stats = fs.lstatSync(raw);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) picture[path] = `link ${fs.readlinkSync(raw, 'latin1')}`;
    else if (stats.isFile()) picture[path] = `file ${mode} ${fs.readFileSync(raw, 'latin1')}`;
    else Object.assign(picture, { [path]: `folder ${mode}` }, pictureOf(folder, `${path}/`));
  }
  return picture;
}

/** The calls of a model, each watched by a tracker as the loop does it. */
export function modelOf(tracker, project) {
  async function call(effect, work) {
    const finish = await tracker.watch(effect, new AbortController().signal);
    await work();
    return finish();
  }
  return {
    begin(text = 'Do it') {
      const request = { type: 'request', id: randomUUID(), at: new Date().toISOString(), text };
      tracker.beginRequest(request);
      return request;
    },
    end: () => tracker.endRequest(),
    call,
    write: (path, content) =>
      call({ kind: 'write', realPath: join(project, path) }, () => writeFiles(project, { [path]: content })),
    run: (command, work = () => shell(project, command)) => call({ kind: 'shell', command }, work),
  };
}

export function shell(cwd, command) {
  const env = { PATH: process.env.PATH, HOME: dirname(cwd), GIT_CONFIG_NOSYSTEM: '1' };
  const git = 'git() { command git -c user.name=t -c user.email=t@example.com "$@"; }';
  return execFileSync('bash', ['-ec', `${git}\n${command}`], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A project with a checkpoint store beside it. `undo` and `redo` give `{ conflicts }` where they would ask. */
export function createProject(files = {}, recorderOptions = {}) {
  const root = tempFolder();
  const [project, stateFolder] = [join(root, 'project'), join(root, 'state')];
  fs.mkdirSync(project);
  writeFiles(project, files);
  const folder = join(stateFolder, 'checkpoints', 'key');
  const lock = (name, what) => takeLock(join(folder, 'locks'), name, what);
  const store = new Store({ folder, project, stateFolder, lock });
  const warnings = [];
  const recorder = new Recorder({ store, session: () => 's', warn: (text) => warnings.push(text), ...recorderOptions });
  const model = modelOf(recorder, project);

  async function restore(action, choose, choice) {
    let conflicts;
    const refuse = async (found) => {
      conflicts = found.map(({ path }) => path);
    };
    return (await action(store, choose, choice ?? refuse)) ?? { conflicts };
  }

  return {
    root,
    project,
    store,
    warnings,
    model,
    async request(work) {
      model.begin();
      const result = await work(model);
      await model.end();
      return result;
    },
    /** As a kill does: the request never ends, and its lock is void. */
    kill: () => fs.rmSync(join(folder, 'locks'), { recursive: true }),
    undo: (choice) => restore(undo, (timeline) => [lastApplied(timeline)], choice),
    redo: (choice) => restore(redo, lastUndo, choice),
    write: (more) => writeFiles(project, more),
    read: (path) => fs.readFileSync(join(project, path), 'utf8'),
    sh: (command) => shell(project, command),
    picture: () => pictureOf(project),
  };
}

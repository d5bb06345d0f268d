import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Recorder } from '../../src/extensions/undo/checkpoints/recorder.js';
import { restoreLast } from '../../src/extensions/undo/checkpoints/restore.js';
import { Store } from '../../src/extensions/undo/checkpoints/store.js';
import { takeLock } from '../../src/storage/lock.js';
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
function modelOf(tracker, project, confirm = async () => {}) {
  async function call(effect, work) {
    const finish = await tracker.watch(effect, { signal: new AbortController().signal, confirm });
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

/** Stands still, however busy the machine, until a test lets time `pass`. Files are dated by it too. */
function testClock() {
  const jumps = [];
  const ofFile = (ms) => jumps.reduce((time, jump) => time + (ms >= jump.at ? jump.ms : 0), 0);
  // A file's date lags behind the real time by up to a tick, so nothing is written close to a jump.
  const waitOutTick = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12);
  return {
    ofFile,
    now: () => ofFile(Date.now()),
    pass(ms) {
      waitOutTick();
      jumps.push({ at: Date.now() - 6, ms });
      waitOutTick();
    },
  };
}

export function shell(cwd, command) {
  const env = { PATH: process.env.PATH, HOME: dirname(cwd), GIT_CONFIG_NOSYSTEM: '1' };
  const git = 'git() { command git -c user.name=t -c user.email=t@example.com "$@"; }';
  return execFileSync('bash', ['-ec', `${git}\n${command}`], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A project with a checkpoint store beside it. `undo` and `redo` give `{ conflicts }` where they would ask. */
export function createProject(files = {}, { refuses = false, ...recorderOptions } = {}) {
  const root = tempFolder();
  const [project, stateFolder] = [join(root, 'project'), join(root, 'state')];
  fs.mkdirSync(project);
  writeFiles(project, files);
  const folder = join(stateFolder, 'checkpoints', 'key');
  const lock = (name, what) => takeLock(join(folder, 'locks'), name, what);
  const clock = testClock();
  const site = { project, home: root, added: [join(root, 'added')], gitEnv: () => ({ PATH: process.env.PATH }) };
  const store = new Store({ ...site, folder, stateFolder, lock, clock });
  const warnings = [];
  const recorder = new Recorder({ store, session: () => 's', warn: (text) => warnings.push(text), ...recorderOptions });
  const questions = [];
  const model = modelOf(recorder, project, async (reason) => {
    questions.push(reason);
    if (refuses) throw new Error('refused');
  });

  async function restore(direction, choice) {
    let conflicts;
    const refuse = async (found) => {
      conflicts = found.map(({ path }) => path);
    };
    return (await restoreLast(store, direction, choice ?? refuse)) ?? { conflicts };
  }

  return {
    root,
    project,
    store,
    warnings,
    questions,
    pass: clock.pass,
    model,
    async request(work) {
      model.begin();
      const result = await work(model);
      await model.end();
      return result;
    },
    /** As a kill does: the request never ends, and its lock is void. */
    kill: () => fs.rmSync(join(folder, 'locks'), { recursive: true }),
    undo: (choice) => restore('undo', choice),
    redo: (choice) => restore('redo', choice),
    write: (more) => writeFiles(project, more),
    exists: (path) => fs.existsSync(join(project, path)),
    read: (path) => fs.readFileSync(join(project, path), 'utf8'),
    sh: (command) => shell(project, command),
    picture: () => pictureOf(project),
  };
}

import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { projectKey } from '../../src/config/trust.js';
import { SessionStore } from '../../src/session/store.js';
import { tempFolder } from '../support/folders.js';

vi.mock('node:fs', async (original) => {
  const real = await original();
  return { ...real, appendFileSync: vi.fn(real.appendFileSync) };
});

const request = (text) => ({ type: 'request', id: text, at: '2026-01-01T00:00:00.000Z', text });
const reply = (text) => ({ type: 'reply', text, calls: [] });
const prompt = { type: 'prompt', system: 'Be brief.', tools: [] };

function setUp() {
  const state = tempFolder();
  const folder = join(state, 'sessions', projectKey('/project'));
  const warnings = [];
  const sessions = new SessionStore(state, '/project', (text) => warnings.push(text));
  const store = (...entries) => {
    const log = sessions.create();
    for (const entry of entries) log.append(entry);
    log.close();
    return { id: log.id, path: join(folder, `${log.id}.jsonl`) };
  };
  const entriesOf = (id) => {
    const log = sessions.open(id);
    log.close();
    return log.entries;
  };
  return { folder, sessions, warnings, store, entriesOf };
}

test('a log leaves no file until its first request, and then holds all, for the user alone', () => {
  const { folder, store, entriesOf } = setUp();
  store(prompt);
  expect(fs.existsSync(folder)).toBe(false);
  const entries = [prompt, request('é\n\u2028\ud800'), reply('ok')];
  const { id, path } = store(...entries);
  expect(entriesOf(id)).toEqual(entries);
  expect([path, folder].map((at) => fs.statSync(at).mode & 0o777)).toEqual([0o600, 0o700]);
});

test('cut at any byte, a log opens with every whole line and goes on', () => {
  const { sessions, store, entriesOf, warnings } = setUp();
  const entries = [request('é'), reply('日本')];
  const { id, path } = store(...entries);
  const whole = fs.readFileSync(path);
  for (let length = 0; length <= whole.length; length++) {
    fs.writeFileSync(path, whole.subarray(0, length));
    const wholeLines = whole.subarray(0, length + 1).filter((byte) => byte === 10).length;
    const log = sessions.open(id);
    log.append(request('next'));
    log.close();
    expect(entriesOf(id)).toEqual([...entries.slice(0, Math.max(wholeLines - 1, 0)), request('next')]);
  }
  expect(warnings).toEqual([]);
});

test('a damaged line in the middle is reported and costs only itself; CRLF and a byte-order mark cost nothing', () => {
  const { store, entriesOf, warnings } = setUp();
  const { id, path } = store(request('a'), reply('b'), request('c'));
  const text = fs.readFileSync(path, 'utf8').replace('{"type":"reply"', '\0\0').replaceAll('\n', '\r\n');
  fs.writeFileSync(path, `\ufeff${text}`);
  expect(entriesOf(id)).toEqual([request('a'), request('c')]);
  expect(warnings).toEqual([expect.stringContaining('1 damaged line')]);
});

test('a full disk is reported once, and the log catches up when there is room', async () => {
  const { sessions, entriesOf, warnings } = setUp();
  const real = await vi.importActual('node:fs');
  const tear = (file, text) => {
    real.appendFileSync(file, text.slice(0, 9));
    throw new Error('ENOSPC: no space left on device');
  };
  const log = sessions.create();
  log.append(request('a'));
  vi.mocked(fs.appendFileSync).mockImplementationOnce(tear).mockImplementationOnce(tear);
  for (const text of 'bcd') log.append(reply(text));
  log.close();
  expect(warnings).toEqual([expect.stringContaining('ENOSPC')]);
  expect(entriesOf(log.id)).toEqual([request('a'), reply('b'), reply('c'), reply('d')]);
});

test('a log opens where no lock can be made, and then never writes over what another added', () => {
  const { folder, sessions, store, entriesOf, warnings } = setUp();
  const { id } = store(request('a'));
  fs.rmdirSync(join(folder, 'locks'));
  fs.writeFileSync(join(folder, 'locks'), '');
  const unlocked = sessions.open(id);
  expect(unlocked.entries).toEqual([request('a')]);
  fs.rmSync(join(folder, 'locks'));
  const other = sessions.open(id);
  other.append(reply('b'));
  other.close();
  unlocked.append(reply('c'));
  expect([entriesOf(id), warnings.length]).toEqual([[request('a'), reply('b')], 1]);
});

test('a log that is deleted while in use is written anew', () => {
  const { folder, sessions, entriesOf } = setUp();
  const log = sessions.create();
  log.append(request('a'));
  fs.rmSync(folder, { recursive: true });
  log.append(reply('b'));
  log.close();
  expect(entriesOf(log.id)).toEqual([request('a'), reply('b')]);
});

test('a log has one writer at a time', () => {
  const { sessions } = setUp();
  const log = sessions.create();
  log.append(request('a'));
  expect(() => sessions.open(log.id)).toThrow(`in use by another lcode (process ${process.pid})`);
  log.close();
  expect(sessions.open(log.id).entries).toHaveLength(1);
});

test('a newer format is refused by name, and left as it is', () => {
  const { sessions, store } = setUp();
  const { id, path } = store(request('a'));
  const text = '{"type":"session","version":7}\nwhatever';
  fs.writeFileSync(path, text);
  for (const _ of [1, 2]) expect(() => sessions.open(id)).toThrow(`${path} is in session format 7`);
  expect([...sessions.list()]).toMatchObject([{ id, title: '(from a newer lcode)' }]);
  expect(fs.readFileSync(path, 'utf8')).toBe(text);
});

test.each(['nope', '../sessions/x', ''])('"%s" is no session', (id) => {
  expect(() => setUp().sessions.open(id)).toThrow('has no session');
});

test('the list starts with the last used, under its last name or its first request', () => {
  const { sessions, store } = setUp();
  const named = store(request('a'), { title: 'Old', type: 'title' }, { title: 'New', type: 'title' }, reply('b'));
  store(prompt, request('Fix\n\x1b[31mit'), reply('\n{"type":"title","title":"forged"}'), request('More'));
  fs.utimesSync(named.path, 1, 1);
  expect([...sessions.list()].map(({ title }) => title)).toEqual(['Fix it', 'New']);
});

test('notes wait for a session, and are given once', () => {
  const { sessions, store } = setUp();
  const { id } = store(request('a'));
  for (const text of ['one', 'two']) sessions.leaveNote(id, text);
  expect([sessions.takeNotes(id), sessions.takeNotes(id)]).toEqual(['one\ntwo', undefined]);
});

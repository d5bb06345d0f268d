import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSpace } from '../../../../src/engines/weights/disk.js';
import { download } from '../../../../src/engines/weights/download.js';
import { httpClient } from '../../../../src/engines/weights/http.js';
import { fileServer, sha256 } from '../../../support/file-server.js';
import { tempFolder } from '../../../support/folders.js';
import { freePort } from '../../../support/loopback.js';

const BYTES = '0123456789'.repeat(300);

async function fetchFile({ present, served = BYTES, ...behaviour } = {}) {
  const server = await fileServer({ '/file': served }, behaviour);
  const path = join(tempFolder(present && { file: present }), 'file');
  const file = { url: `${server.url}/file`, size: BYTES.length, sha256: sha256(BYTES) };
  const run = () => download(httpClient({}), file, path, () => {});
  return { server, path, run };
}

test('goes on from what an earlier run left', async () => {
  const { server, path, run } = await fetchFile({ present: BYTES.slice(0, 1234) });
  expect(await run()).toBe(sha256(BYTES));
  expect([server.requests, readFileSync(path, 'utf8')]).toEqual([['GET /file bytes=1234-'], BYTES]);
});

test('survives a connection that keeps breaking', async () => {
  const { server, run } = await fetchFile({ cutAfter: 700 });
  expect(await run()).toBe(sha256(BYTES));
  expect(server.requests.at(-1)).toBe('GET /file bytes=2800-');
});

test('starts again where the server ignores ranges', async () => {
  expect(await (await fetchFile({ present: BYTES.slice(0, 99), ranges: false })).run()).toBe(sha256(BYTES));
});

test('gives up when no try gets further, and keeps the part for next time', async () => {
  const { server, run } = await fetchFile({ cutAfter: 700, ranges: false });
  await expect(run()).rejects.toThrow(/stopped.*again to resume/);
  Object.assign(server, { cutAfter: undefined, ranges: true });
  await run();
  expect(server.requests.at(-1)).toBe('GET /file bytes=700-');
});

test('discards a file that fails its checksum', async () => {
  const { path, run } = await fetchFile({ served: BYTES.replace('0', 'x') });
  await expect(run()).rejects.toThrow(/SHA-256/);
  expect(existsSync(path)).toBe(false);
});

test('takes no more than was announced', async () => {
  await expect((await fetchFile({ served: `${BYTES}more` })).run()).rejects.toThrow(/longer than announced/);
});

test('goes through the proxy, but not for loopback', async () => {
  const server = await fileServer({ '/file': 'direct' });
  const proxy = `127.0.0.1:${await freePort()}`;
  const http = httpClient({ HTTPS_PROXY: proxy, http_proxy: proxy });
  await expect(http('https://models.invalid/file')).rejects.toThrow('models.invalid cannot be reached (ECONNREFUSED)');
  expect(await (await http(`${server.url}/file`)).text()).toBe('direct');
});

test('needs on one disk add up, also for folders that do not exist yet', () => {
  const folder = join(tempFolder(), 'not', 'yet');
  expect(() => checkSpace([{ folder, bytes: 1000 }])).not.toThrow();
  const needs = [1e9, 1e18].map((bytes) => ({ folder, bytes }));
  expect(() => checkSpace(needs)).toThrow(/needs 1000000001\.0 GB on the disk of .*yet, which has .* free/);
});

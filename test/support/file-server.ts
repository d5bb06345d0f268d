import { createHash } from 'node:crypto';
import { serve } from './loopback.js';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/**
 * Serves files by path, with ranges, and records each request as "METHOD path range".
 * `cutAfter` breaks each answer off after that many bytes; `ranges: false` ignores the Range header.
 */
export async function fileServer(files, behaviour = {}) {
  const server = { files, requests: [], ranges: true, ...behaviour };
  server.url = await serve((request, response) => {
    const path = request.url.split('?')[0];
    server.requests.push([request.method, path, request.headers.range].join(' ').trim());
    server.authorization = request.headers.authorization;
    if (!(path in server.files)) return response.writeHead(404).end();
    const whole = Buffer.from(server.files[path]);
    const [, from, to] = (server.ranges && /(\d+)-(\d*)/.exec(request.headers.range)) || [];
    const body = whole.subarray(Number(from ?? 0), to ? Number(to) + 1 : undefined);
    const range = from && { 'content-range': `bytes ${from}-${Number(from) + body.length - 1}/${whole.length}` };
    response.writeHead(from ? 206 : 200, { 'content-length': body.length, ...range });
    if (!(server.cutAfter < body.length)) return response.end(body);
    // The pause lets the client take what was sent before the break.
    response.write(body.subarray(0, server.cutAfter), () => setTimeout(() => response.destroy(), 100));
  });
  return server;
}

/** A Hugging Face with these repositories, each an object of files. */
export function fakeHub(repositories, behaviour) {
  const files = Object.entries(repositories).flatMap(([name, contents]) => {
    const tree = Object.entries(contents).map(([path, bytes]) => ({
      type: 'file',
      path,
      size: Buffer.byteLength(bytes),
      lfs: /\.(gguf|safetensors)$/.test(path) ? { oid: sha256(bytes) } : undefined,
    }));
    const served = Object.entries(contents).map(([path, bytes]) => [`/${name}/resolve/main/${path}`, bytes]);
    return [[`/api/models/${name}/tree/main`, JSON.stringify(tree)], ...served];
  });
  return fileServer(Object.fromEntries(files), behaviour);
}

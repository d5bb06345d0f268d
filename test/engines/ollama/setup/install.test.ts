import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { describe, expect, test } from 'vitest';
import { findOllama, packageInstaller } from '../../../../src/engines/ollama/server/install.js';
import { archiveInstaller } from '../../../../src/engines/ollama/server/release-archive.js';
import { httpClient } from '../../../../src/engines/weights/http.js';
import { fileServer, sha256 } from '../../../support/file-server.js';
import { tempFolder } from '../../../support/folders.js';

function target({ programs = {}, env, ...rest } = {}) {
  const bin = tempFolder(
    Object.fromEntries(Object.entries(programs).map(([name, body]) => [name, `#!/bin/sh\n${body}`])),
  );
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
  return {
    platform: 'linux',
    arch: 'x64',
    data: tempFolder(),
    cache: tempFolder(),
    env: { PATH: bin, ...env },
    ...rest,
  };
}

describe('package managers', () => {
  test.each([
    ['darwin', 'apple', 'brew'],
    ['win32', 'nvidia', 'winget'],
    ['linux', undefined, 'brew'],
    ['linux', 'nvidia', 'conda'],
    ['linux', 'amd', undefined],
  ])('on %s with a GPU by %s: %s', (platform, gpuVendor, chosen) => {
    const installer = packageInstaller(
      target({ platform, gpuVendor, programs: { brew: '', winget: '', conda: '', pixi: '' } }),
    );
    expect(installer?.description.split(' ')[1]).toBe(chosen);
  });

  test.each([
    [
      'micromamba',
      '/bin/mkdir -p "$4/bin"; echo "$@" > "$4/bin/ollama"',
      /--override-channels --channel conda-forge ollama/,
    ],
    [
      'pixi',
      '/bin/mkdir -p "$PIXI_HOME/bin"; echo "$@" > "$PIXI_HOME/bin/ollama"',
      /global install --channel conda-forge ollama/,
    ],
  ])("%s installs into lcode's own folder", async (name, script, args) => {
    const machine = target({ programs: { [name]: script } });
    expect(findOllama(machine)).toBeUndefined();
    await packageInstaller(machine).run(() => {});
    expect(readFileSync(findOllama(machine), 'utf8')).toMatch(args);
  });

  test('conda-forge is passed over for a model that needs a newer Ollama than it has', () => {
    const machine = target({ programs: { conda: '' } });
    expect(['0.24', '0.32.13'].map((oldest) => Boolean(packageInstaller(machine, oldest)))).toEqual([true, false]);
  });

  test('a failure quotes the manager', async () => {
    const installer = packageInstaller(target({ programs: { conda: 'echo "no such package" >&2; exit 1' } }));
    await expect(installer.run(() => {})).rejects.toThrow(
      /conda could not install Ollama \(no such package\)\. Install it from/,
    );
  });
});

describe('release archives', () => {
  function tar(entries) {
    const blocks = entries.map(({ text = '', ...entry }) => {
      const header = new Header({ type: 'File', mode: 0o755, size: text.length, mtime: new Date(0), ...entry });
      header.encode();
      return Buffer.concat([header.block, Buffer.from(text)], text ? 1024 : 512);
    });
    return Buffer.concat([...blocks, Buffer.alloc(1024)]);
  }

  /** A zstd frame of one uncompressed block. */
  function zstd(bytes) {
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
    head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
    return Buffer.concat([head, bytes]);
  }

  async function release(archives, machine, listed = archives) {
    const sums = Object.entries(listed).map(([name, bytes]) => `${sha256(bytes)}  ./${name}\n`);
    const files = Object.entries({ ...archives, 'sha256sum.txt': sums.join('') }).map(([name, bytes]) => [
      `/${name}`,
      bytes,
    ]);
    const { url } = await fileServer(Object.fromEntries(files));
    const where = target({ ...machine, env: { LCODE_OLLAMA_RELEASES: url } });
    return { where, install: async () => (await archiveInstaller(httpClient({}), where)).run(() => {}) };
  }

  const LINUX = 'ollama-linux-amd64.tar.zst';
  const program = { path: 'bin/ollama', text: 'the program' };

  test('Linux with an AMD card gets the program and ROCm', async () => {
    const rocm = zstd(tar([{ path: 'lib/ollama/rocm/hip.so', text: 'x' }]));
    const archives = { [LINUX]: zstd(tar([program])), 'ollama-linux-amd64-rocm.tar.zst': rocm };
    const { where, install } = await release(archives, { gpuVendor: 'amd' });
    await install();
    expect(readFileSync(findOllama(where), 'utf8')).toBe('the program');
    expect(statSync(findOllama(where)).mode & 0o100).toBeTruthy();
    expect(existsSync(join(where.data, 'ollama/lib/ollama/rocm/hip.so'))).toBe(true);
  });

  test('a Jetson gets the libraries of its JetPack', async () => {
    const archives = {
      'ollama-linux-arm64.tar.zst': zstd(tar([program])),
      'ollama-linux-arm64-jetpack6.tar.zst': zstd(tar([{ path: 'lib/cuda.so', text: 'x' }])),
    };
    const { where, install } = await release(archives, {
      arch: 'arm64',
      tegraRelease: '# R36 (release), REVISION: 4.3',
    });
    await install();
    expect(existsSync(join(where.data, 'ollama/lib/cuda.so'))).toBe(true);
  });

  test('macOS gets its gzipped archive, with its chains of links', async () => {
    const entries = [
      { ...program, path: 'ollama' },
      { path: 'libggml.0.dylib', type: 'SymbolicLink', linkpath: 'libggml.0.9.dylib' },
      { path: 'libggml.dylib', type: 'SymbolicLink', linkpath: 'libggml.0.dylib' },
      { path: 'libggml.0.9.dylib', text: 'the library' },
    ];
    const archives = { 'ollama-darwin.tgz': gzipSync(tar(entries)) };
    const { where, install } = await release(archives, { platform: 'darwin', arch: 'arm64' });
    await install();
    expect(findOllama(where)).toBe(join(where.data, 'ollama', 'ollama'));
    expect(readFileSync(join(where.data, 'ollama/libggml.dylib'), 'utf8')).toBe('the library');
  });

  test.each([
    ['a wrong checksum', [program], { [LINUX]: 'another file' }, /SHA-256/],
    ['no checksum', [program], {}, /no checksum for ollama-linux/],
    ['a path that leads out', [program, { path: '../outside', text: 'x' }], undefined, /Cannot unpack/],
    [
      'a link that leads out',
      [
        { path: 'up', type: 'SymbolicLink', linkpath: '..' },
        { path: 'up/outside', text: 'x' },
      ],
      undefined,
      /Cannot unpack/,
    ],
  ])('%s installs nothing', async (_, entries, listed, message) => {
    const { where, install } = await release({ [LINUX]: zstd(tar(entries)) }, {}, listed);
    await expect(install()).rejects.toThrow(message);
    expect([findOllama(where), existsSync(join(where.data, 'outside'))]).toEqual([undefined, false]);
  });
});

import { once } from 'node:events';
import { createReadStream, mkdirSync, renameSync, rmSync, type Stats, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Decompress } from 'fzstd';
import { extract, type ReadEntry } from 'tar';
import { messageOf, UserError } from '../../../core/errors.js';
import { isWithin } from '../../../core/paths.js';
import { formatSize } from '../../../core/text.js';
import { download, type RemoteFile } from '../../weights/download.js';
import { type Http, quickly } from '../../weights/http.js';
import { type Installer, type InstallTarget, installFolder } from './install.js';

const RELEASES = 'https://github.com/ollama/ollama/releases/latest/download';
/** An allowance for the unpacked files, in sizes of the archive. */
const UNPACKED_FACTOR = 4;
/** By the release of Linux for Tegra. */
const JETPACKS: Record<string, string> = { 35: 'jetpack5', 36: 'jetpack6' };

function archiveNames({ platform, arch, gpuVendor, tegraRelease = '' }: InstallTarget): string[] {
  if (platform === 'darwin') return ['ollama-darwin.tgz'];
  if (platform !== 'linux' || !['x64', 'arm64'].includes(arch)) throw new Error(`none suits ${platform} on ${arch}`);
  const base = `ollama-linux-${arch === 'x64' ? 'amd64' : arch}`;
  const forGpu = gpuVendor === 'amd' && arch === 'x64' ? 'rocm' : JETPACKS[/^# R(\d+)/.exec(tegraRelease)?.[1] ?? ''];
  return [`${base}.tar.zst`, ...(forGpu ? [`${base}-${forGpu}.tar.zst`] : [])];
}

async function locate(http: Http, target: InstallTarget): Promise<RemoteFile[]> {
  const names = archiveNames(target);
  const base = target.env.LCODE_OLLAMA_RELEASES || RELEASES;
  const sums = [
    ...(await (await http(`${base}/sha256sum.txt`, quickly())).text()).matchAll(/^([\da-f]{64}) +\*?(?:\.\/)?(\S+)/gm),
  ];
  return Promise.all(
    names.map(async (name) => {
      const url = `${base}/${name}`;
      const sha256 = sums.find(([, , listed]) => listed === name)?.[1];
      if (!sha256) throw new Error(`the release has no checksum for ${name}`);
      const size = Number((await http(url, quickly({ method: 'HEAD' }))).headers.get('content-length'));
      if (!size) throw new Error(`the size of ${name} is not given`);
      return { url, sha256, size };
    }),
  );
}

/** Ollama's own release, unpacked for this user alone. */
export async function archiveInstaller(http: Http, target: InstallTarget): Promise<Installer> {
  const archives = await locate(http, target).catch((error: unknown) => {
    throw new UserError(
      `Ollama is not installed, and its release archive cannot be had: ${messageOf(error)}. Install it from https://ollama.com/download, then run \`lcode setup\` again.`,
    );
  });
  const destination = installFolder(target);
  const bytes = archives.reduce((sum, { size }) => sum + size, 0);
  return {
    description: `from its release archive (${formatSize(bytes)}), into ${destination}`,
    space: [
      { folder: target.cache, bytes },
      { folder: destination, bytes: bytes * UNPACKED_FACTOR },
    ],
    async run(progress) {
      // Unpacked aside, so that half an installation is never taken for a whole one.
      const staging = `${destination}.partial`;
      rmSync(staging, { recursive: true, force: true });
      mkdirSync(staging, { recursive: true });
      for (const archive of archives) {
        const path = join(target.cache, 'downloads', `${archive.sha256}`);
        await download(http, archive, path, (done) => progress('Downloading Ollama', done, archive.size));
        await unpack(path, archive.url, staging, (done) => progress('Unpacking Ollama', done, archive.size));
        rmSync(path);
      }
      rmSync(destination, { recursive: true, force: true });
      renameSync(staging, destination);
    },
  };
}

async function unpack(path: string, url: string, folder: string, onBytes: (done: number) => void): Promise<void> {
  const file = createReadStream(path);
  // Node 20 cannot read zstd, and a bare system may have no program that can. `tar` undoes gzip itself.
  async function* decompressed(): AsyncGenerator<Uint8Array> {
    const blocks: Uint8Array[] = [];
    const zstd = new Decompress((block) => blocks.push(Buffer.from(block)));
    for await (const chunk of file) {
      if (url.endsWith('.zst')) zstd.push(chunk);
      else blocks.push(chunk);
      onBytes(file.bytesRead);
      yield* blocks.splice(0);
    }
  }
  // `tar` refuses a link to a link, as libraries have them. One to a name in its own folder cannot lead out.
  const links: [target: string, path: string][] = [];
  function filter(name: string, entry: Stats | ReadEntry): boolean {
    const target = 'linkpath' in entry && entry.type === 'SymbolicLink' ? String(entry.linkpath) : '';
    if (!/^\w[\w.+-]*$/.test(target) || !isWithin(folder, join(folder, name))) return true;
    links.push([target, join(folder, name)]);
    return false;
  }
  try {
    // When strict, an entry that would land outside the folder is an error.
    const unpacker = extract({ cwd: folder, strict: true, preserveOwner: false, filter });
    // After its first error, which ends the wait below, it may report more.
    unpacker.on('error', () => {});
    // Not `pipeline`, which takes the end of a gzipped archive for the end of the writing.
    const blocks = Readable.from(decompressed());
    await Promise.all([finished(blocks), once(blocks.pipe(unpacker), 'close')]);
    for (const [target, link] of links) {
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(target, link);
    }
  } catch (error) {
    throw new UserError(`Cannot unpack ${url}: ${messageOf(error)}. Install Ollama from https://ollama.com/download.`);
  }
}

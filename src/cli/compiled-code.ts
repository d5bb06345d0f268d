import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { attempt } from '../core/errors.js';
import { replaceFile } from '../storage/replace-file.js';

interface Bundle {
  /** Holds a function of `module`, `require` and `__filename`, in ASCII. */
  file: string;
  /** Changes with its content. V8 compares no more than the length. */
  build: string;
  /** The file that holds its compiled code. It only saves time, so it may be missing or unwritable. */
  cache: string;
}

/**
 * Runs a bundle from the code that an earlier run has compiled. `keep` stores what has been compiled so far, unless that
 * was there already. Node's own compile cache is written before anything runs, so it lacks nearly every function.
 */
export function loadCompiled<Exports>({ file, build, cache }: Bundle): { exports: Exports; keep(): void } {
  const stamp = Buffer.from(`${build} ${process.version} ${process.arch}`.padEnd(64));
  const stored = attempt(() => readFileSync(cache));
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined;
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData });
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, createRequire(file), file);

  function keep(): void {
    if (cachedData && !script.cachedDataRejected) return;
    attempt(() => replaceFile(cache, Buffer.concat([stamp, script.createCachedData()])));
  }
  return { exports: module.exports, keep };
}

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { attempt } from '../core/errors.js';
import { replaceFile } from '../storage/replace-file.js';

const STAMP_BYTES = 20;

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
  // V8 trusts the code that it is given, and crashes on a damaged one.
  const stampOf = (code: Buffer) =>
    createHash('sha1').update(`${build} ${process.version} ${process.arch}`).update(code).digest();
  const stored = attempt(() => readFileSync(cache));
  const code = stored?.subarray(STAMP_BYTES);
  const cachedData = code && stored?.subarray(0, STAMP_BYTES).equals(stampOf(code)) ? code : undefined;
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData });
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, createRequire(file), file);

  function keep(): void {
    if (cachedData && !script.cachedDataRejected) return;
    const compiled = script.createCachedData();
    attempt(() => replaceFile(cache, Buffer.concat([stampOf(compiled), compiled])));
  }
  return { exports: module.exports, keep };
}

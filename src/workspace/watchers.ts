const WATCHES =
  /--watch(All)?(=true)?(?=\s(?!false)|$)|\b(mocha|ava|vitest|tsc|tap)\b[^&;|\n]* -w\b|\b(vitest (watch|dev)|cypress open|nodemon|onchange|chokidar|watchexec|entr|ptw|pytest-watch|cargo watch)\b|\bplaywright test\b.* --ui\b/m;

/** Runners that watch unless they are told not to. */
const BY_DEFAULT = [
  { runner: /\bng test\b(.*)/s, isTold: /--watch[= ]false|--no-watch/, flags: '--watch=false' },
  { runner: /\bkarma start\b(.*)/s, isTold: /--single-?run(?![= ]false)/i, flags: '--single-run' },
];

/** What must be added to a test script for it to end: often nothing. Undefined where it would watch all the same. */
export function onceFlags(script: string): string | undefined {
  if (WATCHES.test(script)) return undefined;
  for (const { runner, isTold, flags } of BY_DEFAULT) {
    const rest = runner.exec(script)?.[1];
    if (rest !== undefined && !isTold.test(rest)) return /[&;|\n]/.test(rest) ? undefined : flags;
  }
  return '';
}

import { readFileSync } from 'node:fs';
import type { TestRun } from '../../core/entry.js';
import type { Run } from '../../core/extension.js';
import type { Purpose } from '../../core/permission.js';
import { shellWord } from '../../core/text.js';
import type { Tool } from '../../core/tool.js';
import { packageFile } from '../../storage/package-file.js';
import type { Shell } from '../../workspace/shell.js';
import { type Spectrum, spectrumIn } from './spectrum.js';

const PROBES = ['sitecustomize.py', 'node-test.cjs'];
/** Enough to find what they share, and each is traced whatever that takes. */
const MAX_NAMED_FAILURES = 20;

interface Tracing {
  shell: Shell;
  command: string;
  /** How the command has just failed. */
  tests: TestRun;
  timeoutMs: number;
  purpose: Purpose;
}

/** Runs the tests once more, to learn which lines the failing ones run and which the passing ones. */
export async function traceTests(run: Run, { shell, command, tests, timeoutMs, purpose }: Tracing): Promise<Spectrum> {
  let spectrum = spectrumIn('');
  const prepare: Tool['prepare'] = async () => ({
    effect: { kind: 'shell', command },
    async run({ signal }) {
      const { output, exitCode } = await shell.run(withProbes(command, tests.failed ?? []), { timeoutMs, signal });
      spectrum = spectrumIn(output);
      return { text: '', summary: `traced ${spectrum.failed} failing and ${spectrum.passed} passing`, exitCode, tests };
    },
  });
  await run.call({ name: 'bash', description: '', parameters: {}, prepare }, { command }, purpose);
  return spectrum;
}

/** The probes travel in the line and their counts in its output, since a sandbox shares no other folder than the project. */
function withProbes(command: string, failed: string[]): string {
  const source = (name: string) => shellWord(readFileSync(packageFile(`data/probes/${name}`), 'utf8'));
  return [
    `probes=$(mktemp -d) || exit; trap 'rm -r "$probes"' EXIT`,
    ...PROBES.map((name) => `printf %s ${source(name)} >"$probes/${name}"`),
    `export LCODE_TRACE_PROJECT="$(pwd -P)" LCODE_TRACE_FAILED=${shellWord(failed.slice(0, MAX_NAMED_FAILURES).join('\n'))}`,
    `export PYTHONPATH="$probes\${PYTHONPATH:+:$PYTHONPATH}" PYTEST_PLUGINS="sitecustomize\${PYTEST_PLUGINS:+,$PYTEST_PLUGINS}"`,
    String.raw`export NODE_OPTIONS="--require \"$probes/node-test.cjs\" $NODE_OPTIONS"`,
    `(${command}\n) >/dev/null 2>&1; status=$?`,
    'cat "$probes"/*.json; exit $status',
  ].join('\n');
}

// Runs an installed pi (npm: @earendil-works/pi-coding-agent) for the benchmark. `pi` must be on the PATH.
//   lcode bench --agent 'pi: node benchmarks/peers/pi.js {task}'
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** pi leaves this many tokens of a window unused, which would be half of a small one. */
const MARGIN = 4096;

/** Writes settings that point pi at one server and at nothing else, and gives the variables to run it with. */
export function configurePi({ folder, url, model, window }) {
  const provider = {
    baseUrl: url,
    api: 'openai-completions',
    apiKey: 'unused',
    // Local servers know `system` and `max_tokens`, but not their newer names.
    compat: { supportsDeveloperRole: false, maxTokensField: 'max_tokens' },
    models: [{ id: model, contextWindow: window + MARGIN, maxTokens: Math.floor(window / 2) }],
  };
  const settings = {
    defaultProvider: 'local',
    defaultModel: model,
    enableInstallTelemetry: false,
    httpIdleTimeoutMs: 0,
    // pi's defaults are larger than a small model's whole window.
    compaction: {
      reserveTokens: Math.min(16_384, MARGIN + Math.floor(window / 4)),
      keepRecentTokens: Math.min(20_000, Math.floor(window / 4)),
    },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ providers: { local: provider } }));
  writeFileSync(join(folder, 'settings.json'), JSON.stringify(settings));
  return { PI_CODING_AGENT_DIR: folder, PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' };
}

if (process.argv[1] === import.meta.filename) {
  const { BENCH_SCRATCH: folder, OPENAI_BASE_URL: url, BENCH_MODEL: model, BENCH_WINDOW } = process.env;
  const env = { ...process.env, ...configurePi({ folder, url, model, window: Number(BENCH_WINDOW) }) };
  const { status, error } = spawnSync('pi', ['--mode', 'json', '-p', process.argv[2]], { env, stdio: 'inherit' });
  if (error) throw error;
  process.exitCode = status ?? 1;
}

import { AIDS } from '../../src/extensions/index.js';
import { harness } from './agent.js';
import { tempFolder } from './folders.js';

/** Those that need no files. */
export const CONVERSATION_AIDS = [
  'text-calls',
  'aliases',
  'strict-retry',
  'nudges',
  'runaway-guard',
  'loop-guard',
  'auto-test',
  'warm-up',
];

/** The kernel's `harness`, with the aids. */
export function withAids(replies, { without = [], testCommand, cache = tempFolder(), ...options } = {}) {
  const config = { project: tempFolder(), paths: { cache }, settings: { test_command: testCommand } };
  const permissions = { allowsUnasked: async () => false };
  const names = CONVERSATION_AIDS.filter((name) => !without.includes(name));
  return harness(replies, {
    ...options,
    extensions: (model) => names.map((name) => AIDS[name]({ config, model: () => model, permissions })),
  });
}

import { UsageError } from '../core/errors.js';
import type { Extension } from '../core/extension.js';
import { oneLine } from '../core/text.js';
import { mcp } from '../mcp/extension.js';
import type { ExtensionContext } from '../session/context.js';
import { projectTools } from '../tools/index.js';
import { aliases } from './aliases/index.js';
import { auditLog } from './audit/index.js';
import { autoTest } from './checks/auto-test.js';
import { evidence } from './checks/evidence.js';
import { rewrite } from './checks/rewrite.js';
import { tries } from './checks/tries.js';
import { until } from './checks/until.js';
import { hookFiles } from './hooks/index.js';
import { images } from './images/index.js';
import { instructions } from './instructions/index.js';
import { languageServer } from './language-server/index.js';
import { likelyFiles } from './likely-files/index.js';
import { loopGuard } from './loop-guard/index.js';
import { looseEdits } from './loose-edits/index.js';
import { namedFiles } from './named-files/index.js';
import { nudges } from './nudges/index.js';
import { pathHints } from './path-hints/index.js';
import { placeholderGuard } from './placeholder-guard/index.js';
import { planMode } from './plan/index.js';
import { promptFiles } from './prompts/index.js';
import { runawayGuard } from './runaway-guard/index.js';
import { sessionCommands } from './sessions/index.js';
import { strictRetry } from './strict-retry/index.js';
import { syntaxCheck } from './syntax-check/index.js';
import { systemPrompt } from './system-prompt/index.js';
import { textCalls } from './text-calls/index.js';
import { undo } from './undo/index.js';
import { warmUp } from './warm-up/index.js';
import { web } from './web/index.js';

type ExtensionFactory = (context: ExtensionContext) => Extension;

/** Every session has these. Tools reach the model in this order. */
const BUILT_IN: ExtensionFactory[] = [
  systemPrompt,
  instructions,
  undo,
  sessionCommands,
  planMode,
  projectTools,
  images,
  web,
  mcp,
  promptFiles,
  auditLog,
];

/** The aids for small models. Each can be left out, so that a benchmark can tell what it is worth. */
export const AIDS: Record<string, ExtensionFactory> = {
  'text-calls': textCalls,
  aliases,
  'strict-retry': strictRetry,
  'named-files': namedFiles,
  'likely-files': likelyFiles,
  'loose-edits': looseEdits,
  'placeholder-guard': placeholderGuard,
  'syntax-check': syntaxCheck,
  'language-server': languageServer,
  'path-hints': pathHints,
  evidence,
  rewrite,
  tries,
  nudges,
  'runaway-guard': runawayGuard,
  'loop-guard': loopGuard,
  'auto-test': autoTest,
  'warm-up': warmUp,
};

/** These have the last word on an answer. */
const LAST: ExtensionFactory[] = [until, hookFiles];

export function checkAidNames(names: readonly string[]): void {
  const unknown = names.find((name) => !Object.hasOwn(AIDS, name));
  if (unknown !== undefined)
    throw new UsageError(`without must be one of ${Object.keys(AIDS).join(', ')}, not "${oneLine(unknown)}".`);
}

export function extensionsWithout(without: readonly string[]): ExtensionFactory[] {
  checkAidNames(without);
  return [
    ...BUILT_IN,
    ...Object.entries(AIDS).flatMap(([name, open]) => (without.includes(name) ? [] : [open])),
    ...LAST,
  ];
}

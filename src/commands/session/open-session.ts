import { join } from 'node:path';
import type { AgentParts } from '../../agent/parts.js';
import type { Config } from '../../config/load.js';
import { projectKey } from '../../config/trust.js';
import { aidsWithout } from '../../core/aids.js';
import type { Emit } from '../../core/events.js';
import type { Model } from '../../core/model.js';
import type { Ask } from '../../core/permission.js';
import type { Session } from '../../core/session.js';
import { openAuditLog } from '../../workspace/audit-log.js';
import type { Feature } from './feature.js';
import { openHistory } from './history.js';
import { openImages } from './images.js';
import { LiveSession } from './live-session.js';
import { openMcp } from './mcp.js';
import { ModelChoice } from './model-choice.js';
import { openPermissions } from './permissions.js';
import { openSandbox } from './sandbox.js';
import { openWeb } from './web.js';
import { openWorkspace } from './workspace.js';

export interface SessionOptions {
  config: Config;
  emit: Emit;
  /** Absent when there is nobody to ask. */
  ask?: Ask;
  /** A session's id, or `latest`. */
  resume?: string;
  signal: AbortSignal;
}

/** Wires the parts into a session. If one cannot start, those before it are closed again. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const opened: Feature[] = [];
  const close = async (): Promise<void> => {
    for (const feature of opened.splice(0).reverse()) await Promise.resolve(feature.close?.()).catch(() => {});
  };
  try {
    return await assemble(options, opened, close);
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(options: SessionOptions, features: Feature[], close: () => Promise<void>): Promise<Session> {
  const { config, emit, ask, resume, signal } = options;
  const { project, settings } = config;
  const add = <Part extends Feature>(part: Part): Part => {
    features.push(part);
    return part;
  };
  const readOnly = settings.permission_mode === 'read-only';
  const aids = aidsWithout(settings.without);

  const history = add(openHistory({ config, emit }));
  const log = add(resume ? await history.openLog(resume) : history.newLog());
  const sandbox = readOnly ? undefined : await openSandbox(config);
  if (sandbox) add(sandbox);
  const workspace = add(openWorkspace({ config, aids, sandbox }));
  const choice = add(await ModelChoice.open(config, emit, signal));
  const model = (): Model => choice.model;
  const { presentImages } = add(openImages({ config, emit, model, connect: (...args) => choice.connectTo(...args) }));
  for (const open of [openWeb, openMcp]) add(open({ config, emit, model, presentImages, interactive: Boolean(ask) }));
  const audit = readOnly
    ? undefined
    : openAuditLog(project, join(config.paths.state, 'audit', `${projectKey(project)}.jsonl`), (text) =>
        emit({ type: 'notice', level: 'warning', text }),
      );

  const agentParts: AgentParts = {
    project,
    model,
    think: () => choice.think,
    tools: async (signal) => (await Promise.all(features.map((feature) => feature.tools?.(signal) ?? []))).flat(),
    describeProject: async () => {
      const [description, testCommand] = await Promise.all([workspace.describe(), workspace.testCommand()]);
      return { root: project, platform: process.platform, ...description, testCommand };
    },
    testCommand: (changed) => workspace.testCommand(changed),
    readSeen: (path) => workspace.readSeen(path),
    fitOutput: (text, maxChars) => workspace.fitOutput(text, maxChars),
    permissions: openPermissions({ config, ask, sandboxed: Boolean(sandbox), remoteHost: () => model().remoteHost }),
    tracker: history.tracker,
    audit: (effect, ruling, outcome) => audit?.record(effect, ruling, outcome),
    aids,
    maxSteps: settings.max_steps,
    emit,
  };
  const newLog = () => history.newLog();
  return new LiveSession({
    agentParts,
    choice,
    features,
    workspace,
    sandbox: sandbox?.name,
    log,
    newLog,
    close,
  });
}

import { onTestFinished } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { openWorkspace } from '../../src/session/context.js';
import { tempFolder } from './folders.js';

/** What an extension is opened with, in a scratch project and home. `notices` has what it told the user. */
export function extensionContext({
  files,
  home: homeFiles,
  cwd = tempFolder(files),
  flags,
  trust,
  env,
  sandbox,
  window = 131_072,
  ...more
} = {}) {
  const config = loadConfig({
    cwd,
    flags,
    trust,
    env: { PATH: process.env.PATH, HOME: tempFolder(homeFiles), ...env },
  });
  const workspace = openWorkspace(config, sandbox);
  onTestFinished(() => workspace.shell.close());
  const notices = [];
  return {
    config,
    workspace,
    notices,
    interactive: true,
    emit: (event) => event.type === 'notice' && notices.push(event.text),
    model: () => ({ name: 'fake', window, can: { tools: true, thinking: false, vision: true } }),
    ...more,
  };
}

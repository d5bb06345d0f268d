import type { Config } from '../config/load.js';
import { trustProject } from '../config/trust.js';
import { untilAborted } from '../core/abort.js';
import { UserError } from '../core/errors.js';
import type { SlashContext } from '../core/slash-command.js';
import { oneLine } from '../core/text.js';
import { serverNamed } from './configured.js';
import { needsDeferring } from './deferred.js';
import { projectServersPath } from './files.js';
import type { Hub } from './hub.js';
import { logIn, logOut } from './login.js';
import { serverLines, toolLines } from './report.js';
import type { McpServer } from './server.js';
import { targetOf } from './settings.js';
import { readServerEntries } from './settings-file.js';

interface Controls {
  hub: Hub;
  config: Config;
  /** Ends the servers and starts those that the files name now. */
  reload(): Promise<Hub>;
}

/** What `/mcp` does. */
export async function runMcpSlash({ argument, session, ui, signal }: SlashContext, { hub, config, reload }: Controls) {
  const [, action = '', name = ''] = /^(\S*)\s*(.*)$/s.exec(argument.trim()) ?? [];
  const named = (): McpServer => serverNamed(hub.configuration, name);
  const restart = (server: McpServer) => untilAborted(server.start(), signal);
  let current = hub;
  if (action === 'tools' && hub.servers.length > 0) {
    return ui.print((name ? [named()] : hub.servers).flatMap(toolLines).join('\n'));
  }
  if (action === 'login' && name) {
    await logIn(named(), config, ui.print, signal);
    await restart(named());
  } else if (action === 'logout' && name) {
    ui.print(logOut(named(), config));
    await restart(named());
  } else if (action === 'restart') {
    if (name) await restart(named());
    else current = await reload();
  } else if (action === 'trust') {
    if (!hub.configuration.needsTrust) throw new UserError('No server here is waiting for your trust.');
    if (!(await ui.confirm(trustQuestion(config)))) return;
    trustProject(config.paths, config.project);
    current = await reload();
  } else if (!['', 'list', 'tools'].includes(action)) {
    throw new UserError('Use /mcp, or /mcp tools, restart, trust, login NAME or logout NAME.');
  }
  const lines = serverLines(current.configuration);
  if (needsDeferring(current.allTools(), session.status().window)) {
    lines.push('The tools would fill over a tenth of the window, so the model finds them with mcp_search.');
  }
  ui.print(lines.join('\n'));
}

function trustQuestion(config: Config): string {
  const entries = Object.entries(readServerEntries(projectServersPath(config)));
  const lines = entries.map(([name, entry]) => `  ${oneLine(name)}: ${targetOf(entry)}`);
  return ['Trust this project? Its tests and settings then run unasked, and so do these servers:', ...lines].join('\n');
}

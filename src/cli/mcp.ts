import { type Config, loadConfig } from '../config/load.js';
import { stripControls } from '../core/text.js';
import { readCatalog } from '../mcp/catalog.js';
import { readConfiguration, serverNamed, serversOf } from '../mcp/configured.js';
import { addServer, type EditOptions, removeServer } from '../mcp/edit.js';
import { logIn, logOut } from '../mcp/login.js';
import { serverLines, toolLines } from '../mcp/report.js';
import type { McpServer } from '../mcp/server.js';
import { columns } from '../terminal/layout.js';

export interface McpRequest extends EditOptions {
  action: 'list' | 'add' | 'remove' | 'login' | 'logout' | 'tools' | 'catalog';
  name?: string;
  target?: string[];
  trust?: boolean;
}

const print = (...lines: string[]): void => void process.stdout.write(`${stripControls(lines.join('\n'))}\n`);
const catalogLines = () => columns([...readCatalog()].map(([key, { summary }]) => [key, summary]));

export async function mcpCommand({ action, name = '', target = [], trust, ...options }: McpRequest): Promise<number> {
  const config = loadConfig({ trust });
  const named = async () => serverNamed(await readConfiguration(config), name);
  if (action === 'list' || action === 'tools') return inspect(action, name, config);
  if (action === 'add') print(...addServer(name, target, options, config));
  else if (action === 'remove') print(...removeServer(name, options, config));
  else if (action === 'login') await logIn(await named(), config, print, new AbortController().signal);
  else if (action === 'logout') print(logOut(await named(), config));
  else print(...catalogLines(), '', 'Add one: lcode mcp add NAME');
  return 0;
}

/** Starts the servers to see what they offer. The status is 1 if one does not work. */
async function inspect(action: 'list' | 'tools', name: string, config: Config): Promise<number> {
  const configuration = await readConfiguration(config);
  const servers = name ? [serverNamed(configuration, name)] : serversOf(configuration);
  await visit(servers);
  const listsTools = action === 'tools' && servers.length > 0;
  print(...(listsTools ? servers.flatMap(toolLines) : serverLines(configuration)));
  const isMisconfigured = configuration.faults.length > 0 || configuration.entries.some(({ fault }) => fault);
  return servers.some(({ problem }) => problem) || (!listsTools && isMisconfigured) ? 1 : 0;
}

async function visit(servers: McpServer[]): Promise<void> {
  // The servers are out of the terminal's reach, and are ended on exit.
  const interrupt = (): void => process.exit(130);
  process.once('SIGINT', interrupt);
  await Promise.all(servers.map((server) => server.start()));
  await Promise.all(servers.map((server) => server.refresh().then(() => server.close())));
  process.off('SIGINT', interrupt);
}

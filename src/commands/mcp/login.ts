import { spawn } from 'node:child_process';
import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import type { McpServer } from '../../mcp/server.js';
import type { RemoteSettings } from '../../mcp/settings.js';
import { forgetSignIn } from '../../mcp/sign-in-store.js';
import { signInFolder } from './files.js';

export async function logIn(server: McpServer, config: Config, print: (text: string) => void, signal: AbortSignal) {
  const settings = remoteSettings(server);
  const { signIn } = await import('../../mcp/sign-in.js');
  const visit = (url: string): void => {
    print(`Sign in to ${server.name} in your browser. If none opens, go to:\n${url}`);
    const opener = config.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
    // A browser outlives lcode, and has no use for its keys.
    const env = Object.fromEntries(Object.entries(config.env).filter(([name]) => !name.endsWith('_API_KEY')));
    spawn(opener, [url], { env, stdio: 'ignore', detached: true })
      .on('error', () => {})
      .unref();
  };
  const signedIn = await signIn(settings, { signIns: signInFolder(config), visit, signal });
  print(signedIn ? `Signed in to ${server.name}.` : `${server.name} asks for no sign-in.`);
}

export function logOut(server: McpServer, config: Config): string {
  const was = forgetSignIn(signInFolder(config), remoteSettings(server).url);
  return was ? `Signed out of ${server.name}.` : `You were not signed in to ${server.name}.`;
}

function remoteSettings({ name, settings }: McpServer): RemoteSettings {
  if (settings.type !== 'stdio') return settings;
  throw new UserError(`${name} is a program on this machine and has no sign-in. Give it a key in its "env".`);
}

import { execa } from 'execa';
import type { Config } from '../config/load.js';
import { UserError } from '../core/errors.js';
import { PLAIN } from '../core/processes.js';
import { signInFolder } from './files.js';
import type { McpServer } from './server.js';
import type { RemoteSettings } from './settings.js';
import { forgetSignIn } from './sign-in-store.js';

export async function logIn(server: McpServer, config: Config, print: (text: string) => void, signal: AbortSignal) {
  const settings = remoteSettings(server);
  const { signIn } = await import('./sign-in.js');
  const visit = (url: string): void => {
    print(`Sign in to ${server.name} in your browser. If none opens, go to:\n${url}`);
    const opener = config.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
    // A browser outlives lcode, and has no use for its keys.
    const env = Object.fromEntries(Object.entries(config.env).filter(([name]) => !name.endsWith('_API_KEY')));
    execa(opener, [url], { ...PLAIN, env, stdio: 'ignore', detached: true }).unref();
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

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { attempt } from '../core/errors.js';
import { replaceFile } from '../storage/replace-file.js';

export interface SignIn {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  /** The scopes that the server asked for when it refused a call. The next sign-in requests them too. */
  missingScope?: string;
}

export interface SignInStore {
  read(): SignIn;
  update(change: SignIn): void;
}

export function memoryStore(): SignInStore {
  const signIn: SignIn = {};
  return { read: () => signIn, update: (change) => void Object.assign(signIn, change) };
}

/** Tokens go by URL and not by name, so that a project's server of the same name never gets them. */
const fileFor = (folder: string, url: string): string =>
  join(folder, `${createHash('sha256').update(new URL(url).href).digest('hex').slice(0, 32)}.json`);

export function fileStore(folder: string, url: string): SignInStore {
  const path = fileFor(folder, url);
  // Read each time: another lcode may have refreshed the tokens.
  const read = (): SignIn => ({ ...attempt(() => JSON.parse(readFileSync(path, 'utf8'))) });
  const update = (change: SignIn): void => replaceFile(path, JSON.stringify({ ...read(), ...change }));
  return { read, update };
}

/** Says whether there was a sign-in to forget. */
export function forgetSignIn(folder: string, url: string): boolean {
  const path = fileFor(folder, url);
  const existed = existsSync(path);
  rmSync(path, { force: true });
  return existed;
}

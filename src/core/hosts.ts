import { unescape as unescapeQuery } from 'node:querystring';

/** Whether a URL names this machine. */
export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/.test(new URL(url).hostname);
}

/** A server's address, fit to print, and the login that was written into it. */
export interface ServerAddress {
  url: string;
  /** For the `Authorization` header. */
  authorization?: string;
}

export function splitLogin(address: string): ServerAddress {
  const { username, password } = new URL(address);
  const url = address.replace(/(?<=^\w+:\/\/)[^/]*@/, '');
  if (!username && !password) return { url };
  return { url, authorization: `Basic ${Buffer.from(unescapeQuery(`${username}:${password}`)).toString('base64')}` };
}

/** For text that may hold an address as the user wrote it, with or without a scheme. */
export function hideLogins(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s"]*@|(?<=^|[\s"'])[^\s"'/:@]+:(?!\/\/)[^\s"@]*@/g, '***@');
}

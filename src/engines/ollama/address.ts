import type { Config } from '../../config/load.js';
import { UsageError } from '../../core/errors.js';
import { hideLogins, type ServerAddress, splitLogin } from '../../core/hosts.js';

/** People paste the address that another client wanted. */
const API_PATH = /(?<=\/\/.+)\/(v1(\/chat\/completions|\/models)?|api(\/chat|\/generate|\/tags)?)$/;

/** Reads `OLLAMA_HOST` as Ollama itself does: with a scheme, the default port is the scheme's and not 11434. */
export function ollamaUrl(variable = ''): string {
  const value = variable.replace(/^[\s"']+|[\s"']+$/g, '');
  const [, scheme, login = '', authority = '', path = ''] =
    /^(?:(https?):\/\/)?([^/]*@)?([^/]*)(.*)$/is.exec(value) ?? [];
  if (!scheme && authority === 'ollama.com') return `https://ollama.com${path}`;
  const isBareIpv6 = /^[^[]*:.*:/.test(authority);
  const [, name, port = ''] = isBareIpv6
    ? ['', `[${authority}]`]
    : (/^(\[.*\]|[^:]*)(?::(.*))?$/s.exec(authority) ?? []);
  // A server that listens on every address is reached on loopback.
  const host = !name || name === '0.0.0.0' ? '127.0.0.1' : name.replace('[::]', '[::1]');
  const validPort = /^\d+$/.test(port) && Number(port) <= 65535;
  const url = `${scheme ?? 'http'}://${login}${host}${validPort ? `:${port}` : scheme ? '' : ':11434'}${path}`;
  if (!URL.canParse(url) || path.includes('@'))
    throw new UsageError(`OLLAMA_HOST must look like 127.0.0.1:11434, not "${hideLogins(value)}".`);
  return url;
}

/** Setup and `lcode models` work on Ollama whatever the provider is, so `base_url` counts only where it is Ollama's. */
export function ollamaAddress({ settings, env }: Config): ServerAddress {
  const baseUrl = settings.provider === 'ollama' ? settings.base_url : undefined;
  const { url, authorization } = splitLogin(baseUrl || ollamaUrl(env.OLLAMA_HOST));
  // Not OLLAMA_API_KEY, which is ollama.com's.
  const key = (baseUrl && env.LCODE_API_KEY?.trim()) || '';
  if (!/^[ -~]*$/.test(key)) throw new UsageError('LCODE_API_KEY holds characters that no key has. Set it again.');
  return {
    url: url.replace(/\/+$/, '').replace(API_PATH, ''),
    authorization: authorization ?? (key ? `Bearer ${key}` : undefined),
  };
}

import { unescape as percentDecode } from 'node:querystring';
import { UserError } from '../../core/errors.js';

export const MAX_RESULTS = 5;

export interface SearchService {
  url: string;
  headers: Record<string, string>;
  /** A GET takes these in its query string, a POST as JSON. */
  method: 'GET' | 'POST';
  parameters(query: string): Record<string, string | number>;
  /** What to do when the service answers 401 or 403. */
  ifRefused: string;
}

type ServiceName = 'searxng' | 'ollama' | 'brave' | 'tavily';

/** `url` is for SearXNG alone: a maker's key goes only to that maker's host. */
export function searchService(name: ServiceName, url: string | undefined, env: NodeJS.ProcessEnv): SearchService {
  if (name === 'searxng') return searxng(url);
  const variable = `${name.toUpperCase()}_API_KEY`;
  const key = env[variable]?.trim() ?? '';
  if (!/^[!-~]+$/.test(key)) throw new UserError(`web_search = "${name}" needs a key in ${variable}.`);
  const ifRefused = `Check ${variable}.`;
  if (name === 'brave') {
    return {
      url: 'https://api.search.brave.com/res/v1/web/search',
      method: 'GET',
      headers: { 'x-subscription-token': key },
      parameters: (q) => ({ q, count: MAX_RESULTS, text_decorations: 'false' }),
      ifRefused,
    };
  }
  return {
    url: name === 'ollama' ? 'https://ollama.com/api/web_search' : 'https://api.tavily.com/search',
    method: 'POST',
    headers: { authorization: `Bearer ${key}` },
    parameters: (query) => ({ query, max_results: MAX_RESULTS }),
    ifRefused,
  };
}

function searxng(base: string | undefined): SearchService {
  if (!base) throw new UserError('web_search = "searxng" needs the address of its server in web_search_url.');
  const { origin, pathname, username, password } = new URL(base);
  const login = Buffer.from(percentDecode(`${username}:${password}`)).toString('base64');
  return {
    url: origin + pathname.replace(/(\/search)?\/*$/, '/search'),
    method: 'GET',
    headers: username ? { authorization: `Basic ${login}` } : {},
    parameters: (q) => ({ q, format: 'json' }),
    ifRefused: 'SearXNG needs "json" under search.formats in its settings.yml.',
  };
}

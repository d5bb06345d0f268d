import { homedir } from 'node:os';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { isFields } from '../core/fields.js';
import { hideLogins, splitLogin } from '../core/hosts.js';
import { oneLine } from '../core/text.js';

const text = z.string('must be text in quotes');
// People write ports and switches without quotes.
const word = z.union([z.string(), z.number(), z.boolean()], 'must be text in quotes').transform(String);
const number = word.pipe(z.coerce.number('must be a number'));
const list = z.array(word, 'must be a list in square brackets');
const table = z.record(z.string(), word, 'must be an object of names and values').default({});

const common = {
  includeTools: list.optional(),
  excludeTools: list.default([]),
  timeoutSeconds: number
    .refine((seconds) => seconds > 0 && seconds <= 86_400, 'must be above 0 and at most a day')
    .default(300),
};

const stdioSchema = z.object({
  type: z.literal('stdio', 'must be "stdio" beside a command').default('stdio'),
  command: text.trim().min(1, 'must not be empty'),
  args: list.default([]),
  env: table,
  cwd: text.optional(),
  ...common,
});

const remoteSchema = z.object({
  type: z.enum(['http', 'sse'], 'must be "http" or "sse" beside a url').default('http'),
  url: z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' }),
  headers: z
    .record(
      z.string().regex(/^[\w-]+$/),
      word.pipe(text.trim().regex(/^[ -~]*$/, 'must be one line of ASCII text')),
      'must be an object of header names and values',
    )
    .default({}),
  oauth: z
    .object(
      {
        grant: z.literal('client_credentials', 'must be "client_credentials" or left out').optional(),
        clientId: text.optional(),
        clientSecret: text.optional(),
        privateKey: text.optional(),
        algorithm: text.default('RS256'),
        scope: text.optional(),
        callbackPort: number
          .refine((port) => Number.isInteger(port) && port > 0 && port < 65_536, 'must be a port')
          .optional(),
      },
      'must be an object',
    )
    .refine(({ grant, clientId }) => !grant || clientId, 'needs a clientId')
    .prefault({}),
  ...common,
});

export type StdioSettings = z.output<typeof stdioSchema>;
export type RemoteSettings = z.output<typeof remoteSchema>;
export type ServerSettings = StdioSettings | RemoteSettings;

const KEYS = [...Object.keys(stdioSchema.shape), ...Object.keys(remoteSchema.shape), 'disabled', 'enabled'];
/** What other clients call the same things. */
const SYNONYMS = {
  serverurl: 'url',
  httpurl: 'url',
  transport: 'type',
  disabledtools: 'excludeTools',
  environment: 'env',
  httpheaders: 'headers',
  tools: 'includeTools',
};
const TYPES = new Map(Object.entries({ local: 'stdio', remote: 'http', streamablehttp: 'http' }));
const SPELLINGS = new Map([...KEYS.map((key) => [fold(key), key] as const), ...Object.entries(SYNONYMS)]);

const VARIABLE = /(?:\$\{(?:env:)?|\{env:)([\w:-]+?)(?::-([^}]*))?\}/g;
/** No shell stands between the settings and the program, to do this. */
const HOME = /(?<=^|^--[\w-]+=)~(?=$|[\\/])|\$\{userHome\}/g;

export function fold(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/** One entry of `mcpServers`, with its variables filled in. Gives nothing for one that is switched off. */
export function parseServer(entry: unknown, env: NodeJS.ProcessEnv): ServerSettings | undefined {
  const fields = knownFields(entry);
  if (switchOf(fields, 'disabled') === true || switchOf(fields, 'enabled') === false) return undefined;
  if ('command' in fields === 'url' in fields) throw new UserError('it needs either a "command" or a "url"');
  if (typeof fields.type === 'string') fields.type = TYPES.get(fold(fields.type)) ?? fold(fields.type);
  if (Array.isArray(fields.command))
    [fields.command, fields.args] = [fields.command[0], fields.command.slice(1).concat(fields.args ?? [])];
  if ([fields.includeTools].flat().includes('*')) fields.includeTools = undefined;
  const parsed = ('url' in fields ? remoteSchema : stdioSchema).safeParse(expand(fields, env));
  if (parsed.success) return parsed.data.type === 'stdio' ? parsed.data : withLoginAsHeader(parsed.data);
  const [issue] = parsed.error.issues;
  throw new UserError(`"${oneLine(issue?.path.join('.') ?? '')}" ${issue?.message}`);
}

/** `fetch` refuses an address with a login, and quotes it. */
function withLoginAsHeader(settings: RemoteSettings): RemoteSettings {
  const { url, authorization } = splitLogin(settings.url);
  return authorization ? { ...settings, url, headers: { authorization, ...settings.headers } } : settings;
}

/** The command or URL as it was written, so that no variable's value is shown. */
export function targetOf(entry: unknown): string {
  const { url, command, args } = isFields(entry) ? knownFields(entry) : {};
  const words = [url ?? command, args].flat().filter((part) => typeof part === 'string' || typeof part === 'number');
  return oneLine(
    words.map((word) => (String(word).includes('://') ? hideLogins(String(word)) : word)).join(' '),
    Number.POSITIVE_INFINITY,
  );
}

function switchOf(fields: Record<string, unknown>, key: string): boolean | undefined {
  const value = fields[key];
  if (value === undefined || typeof value === 'boolean') return value;
  if (typeof value === 'string' && /^(true|false)$/.test(fold(value))) return fold(value) === 'true';
  throw new UserError(`"${key}" must be true or false`);
}

/** Other clients share the file, so keys that mean nothing here are passed over. */
function knownFields(entry: unknown): Record<string, unknown> {
  if (!isFields(entry)) throw new UserError('it must be an object with a "command" or a "url"');
  return Object.fromEntries(
    Object.entries(entry).flatMap(([written, value]) => {
      const key = SPELLINGS.get(fold(written));
      // Some clients keep settings for each tool under `tools`, and only a list of names is ours.
      if (fold(written) === 'tools' && !list.safeParse(value).success) return [];
      return key && value !== null && value !== '' ? [[key, value]] : [];
    }),
  );
}

/** No setting lies deeper than `oauth.clientId`. */
function expand(value: unknown, env: NodeJS.ProcessEnv, depth = 0): unknown {
  if (typeof value === 'string') return fillVariables(value, env);
  if (depth === 2) return value;
  if (Array.isArray(value)) return value.map((item) => expand(item, env, depth + 1));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, env, depth + 1)]));
}

function fillVariables(value: string, env: NodeJS.ProcessEnv): string {
  const home = env.HOME ?? homedir();
  return value
    .replace(HOME, () => home)
    .replace(VARIABLE, (_, name: string, fallback?: string) => {
      const own = Object.hasOwn(env, name) ? env[name] : undefined;
      const filled = own || (fallback ?? own);
      if (filled === undefined) throw new UserError(`the environment variable ${name} is not set`);
      return filled;
    });
}

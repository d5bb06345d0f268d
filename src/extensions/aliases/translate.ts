// Arguments from other agents' tools that mean something, and so must be translated rather than dropped.
import type { Fields } from '../../core/fields.js';
import { shellWord } from '../../core/text.js';
import { withoutEntities } from './entities.js';
import { bareName, squash } from './tool-names.js';

const EDITOR_COMMANDS = new Map(Object.entries({ view: 'read_file', create: 'write_file', str_replace: 'edit_file' }));

/** Ours, those that are translated, and those that only shape the output. */
const GREP_KEYS =
  /^(pattern|path|glob|ignorecase|context|a|b|after|before|type|literal|fixedstrings|isregexp|casesensitive|n|linenumbers?|outputmode|headlimit|limit|maxresults|multiline|recursive|r|description|explanation)$/;
const FILE_TYPES = new Map(
  Object.entries({
    python: 'py',
    rust: 'rs',
    js: '{js,jsx,mjs,cjs}',
    javascript: '{js,jsx,mjs,cjs}',
    ts: '{ts,tsx}',
    typescript: '{ts,tsx}',
  }),
);

/** The tool that a call means where its arguments decide that. */
export function nameByArguments(name: string, args: Fields): string {
  const spelling = squash(bareName(name));
  if (/^(strreplace(editor|basededittool)|(text|file)editor)$/.test(spelling)) {
    return EDITOR_COMMANDS.get(textOf(args.command)) ?? name;
  }
  return name;
}

/** Translates the arguments of a built-in tool, or says how they ask for what the tool would not do. */
export function translateArguments(tool: string, args: Fields): Fields | string {
  if (tool === 'grep') return forGrep(args);
  if (tool === 'bash') return forBash(args);
  if (tool === 'read_file') return forRead(args);
  if (tool === 'glob' && Object.keys(args).every((key) => key === 'path')) return { ...args, pattern: '*' };
  // Dropping the flag would replace the file with what was to be added to it.
  if (tool === 'write_file' && (/^true$/i.test(textOf(args.append)) || /^a(ppend|\+)?$/i.test(textOf(args.mode)))) {
    return 'write_file cannot append: it replaces the whole file. Use edit_file.';
  }
  return args;
}

function forGrep(args: Fields): Fields | string {
  const given = new Map(Object.entries(args).map(([key, value]) => [squash(key), value]));
  const isOn = (key: string) => !/^(false|null|undefined|)$/i.test(textOf(given.get(key)));
  const unknown = Object.keys(args).find((key) => isOn(squash(key)) && !GREP_KEYS.test(squash(key)));
  if (unknown) return `grep has no argument ${unknown}. It takes pattern, path, glob, ignore_case and context.`;
  const sides = ['a', 'b', 'after', 'before'].map((key) => Number(textOf(given.get(key))) || 0);
  const type = textOf(given.get('type'));
  const plain = ['literal', 'fixedstrings'].some(isOn) || (given.has('isregexp') && !isOn('isregexp'));
  return {
    ...args,
    pattern:
      plain && typeof args.pattern === 'string' ? args.pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : args.pattern,
    glob: args.glob ?? (isOn('type') ? `*.${FILE_TYPES.get(type) ?? type}` : undefined),
    ignore_case: args.ignore_case ?? (given.has('casesensitive') ? !isOn('casesensitive') : undefined),
    context: args.context ?? (Math.max(...sides) || undefined),
  };
}

function forBash(args: Fields): Fields {
  const folder = args.cwd ?? args.workdir ?? args.working_directory ?? args.directory ?? args.dir_path;
  const line = Array.isArray(args.command) ? lineOf(args.command.map(textOf)) : args.command;
  const timeout = args.timeout ?? (Math.ceil(Number(textOf(args.timeout_ms)) / 1000) || undefined);
  if (typeof line !== 'string') return args;
  const command = withoutEntities(line);
  const isElsewhere = typeof folder === 'string' && !['', '.', './'].includes(folder);
  // With a plain `&&`, the later parts of a list would still run here if the folder were missing.
  const body = /[;\n|&]/.test(command.replaceAll('&&', '')) ? `{ ${command}\n}` : command;
  return { ...args, command: isElsewhere ? `cd ${shellWord(folder)} && ${body}` : command, timeout };
}

/** The shell line for a list of words. A list of whole commands is not one, and stays as it is. */
function lineOf(words: string[]): string | string[] {
  const [program = '', flag = '', script] = words;
  if (words.length === 1) return program;
  if (words.length === 3 && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(flag)) return script ?? '';
  return /\s/.test(program) ? words : words.map(shellWord).join(' ');
}

function forRead(args: Fields): Fields {
  const range = Array.isArray(args.view_range) ? args.view_range : [];
  const offset = args.offset ?? range[0];
  const last = args.end_line ?? args.line_end ?? args.endLine ?? range[1];
  const count = Number(textOf(last)) - Number(textOf(offset ?? 1)) + 1;
  return { ...args, offset, limit: args.limit ?? (count > 0 ? count : undefined) };
}

/** Unlike `String`, safe on an object with a key named `toString`. */
function textOf(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

import { expect, test } from 'vitest';
import { resolveCall } from '../../../src/extensions/aliases/resolve-call.js';
import { grepTool } from '../../../src/tools/grep.js';
import { TOOLS, tool } from './tools.js';

const text = { type: 'string' };
const listOf = (items) => ({ type: 'array', items });
const external = (name, properties, required) => tool(name, properties, required, true);
const resolve = (name, args, more = []) => resolveCall({ name, arguments: args }, [...TOOLS, ...more]);
const A = { path: 'a.txt' };

test('a correct call is left alone', () => {
  expect(resolve('read_file', A)).toEqual({ name: 'read_file', arguments: A, repaired: false });
});

test.each([
  ['read_file<|channel|>commentary', A, 'read_file', A],
  ['functions.read_file:0', A, 'read_file', A],
  ['ReadFile', { Path: 'a.txt' }, 'read_file', A],
  ['Read', { filePath: 'a.txt' }, 'read_file', A],
  ['Shell.exec', { cmd: 'pwd' }, 'bash', { command: 'pwd' }],
  ['list_dir', { directory: 'src' }, 'glob', { path: 'src', pattern: '*' }],
  [
    'str_replace_editor',
    { command: 'str_replace', ...A, old_str: 'a', new_str: '' },
    'edit_file',
    { ...A, old_string: 'a', new_string: '' },
  ],
  ['str_replace_editor', { command: 'view', ...A, view_range: [3, 5] }, 'read_file', { ...A, offset: 3, limit: 3 }],
  ['read_file', { ...A, start_line: '10', end_line: 19 }, 'read_file', { ...A, offset: 10, limit: 10 }],
  ['read_file', { ...A, offset: '2', colour: 'red' }, 'read_file', { ...A, offset: 2 }],
  ['read_file', { ...A, offset: null, limit: '' }, 'read_file', A],
  ['read_file', { arguments: A }, 'read_file', A],
  ['read_file', "{path: 'a.txt',}", 'read_file', A],
  ['read_file', '{"path":"a.txt"}]', 'read_file', A],
  ['read_file', JSON.stringify(JSON.stringify(A)), 'read_file', A],
  [
    'edit_file',
    { ...A, old: 1, new: 2, replace_all: 'False' },
    'edit_file',
    { ...A, old_string: '1', new_string: '2', replace_all: false },
  ],
  [
    'write_file',
    { path: 'c.json', content: { port: 1 } },
    'write_file',
    { path: 'c.json', content: '{\n  "port": 1\n}\n' },
  ],
  ['container.exec', { cmd: ['bash', '-lc', 'ls | wc'], timeout_ms: 1500 }, 'bash', { command: 'ls | wc', timeout: 2 }],
  ['shell', { command: ['echo', "it's $HOME"] }, 'bash', { command: "echo 'it'\\''s $HOME'" }],
  ['bash', { command: 'make', cwd: 'my dir' }, 'bash', { command: "cd 'my dir' && make" }],
  ['bash', { command: 'a; b', workdir: 'sub' }, 'bash', { command: 'cd sub && { a; b\n}' }],
])('repairs %s %j', (name, args, repairedName, repairedArgs) => {
  expect(resolve(name, args)).toEqual({ name: repairedName, arguments: repairedArgs, repaired: true });
});

test.each([
  ['two values for one argument', 'read_file', { file: 'a', filename: 'b' }, {}],
  ['a word for a number', 'read_file', { ...A, offset: 'two' }],
  ['lines or JSON', 'write_file', { ...A, content: ['a', 'b'] }],
  ['an object for a path', 'read_file', { path: { value: 'a' } }],
  ['a list of commands', 'bash', { command: ['cd a', 'make'] }],
  ['an unknown tool', 'fly', { to: 'x' }],
  ['the name of an inherited property', 'constructor', {}],
])('does not guess at %s', (_, name, args, expected = args) => {
  expect(resolve(name, args)).toMatchObject({ name });
  expect(resolve(name, args).arguments).toEqual(expected);
});

test.each(['{"path":"a.txt","content":"hal', '{"path":"a.txt","content":"half"', 'pwd', '[1]'])(
  'never completes %s',
  (raw) => expect(resolve('write_file', raw)).toMatchObject({ arguments: {}, fault: expect.stringMatching(/JSON/) }),
);

test('a wish to append does not become an overwrite', () => {
  expect(resolve('write_file', { ...A, content: 'x', append: true }).fault).toMatch(/append/);
  expect(resolve('write_file', { ...A, content: 'x', mode: 'a' }).fault).toMatch(/append/);
});

test('an alias never reaches a tool that is not offered', () => {
  expect(resolveCall({ name: 'shell', arguments: {} }, TOOLS.slice(0, 1)).name).toBe('shell');
});

test.each([
  [listOf(text), '["x"]', ['x']],
  [listOf(text), '["a\nb"]', ['a\nb']],
  [listOf(text), 'x', ['x']],
  [listOf(text), '["x', '["x'],
  [listOf({ type: 'object', properties: { k: { type: 'number' } } }), ['{"k":"1"}'], [{ k: 1 }]],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '3', 3],
  [{ type: ['string', 'number'] }, '3', '3'],
  [{ type: 'integer' }, '12345678901234567891', '12345678901234567891'],
])('coerces by the schema %j the value %j, and keeps unknown keys on an external tool', (schema, given, expected) => {
  const { arguments: args } = resolve('x__y', { items: given, extra: '1' }, [external('x__y', { items: schema })]);
  expect(args).toEqual({ items: expected, extra: '1' });
});

test.each(['notes.find', 'notes_find', 'mcp__notes__find', 'find'])('%s is a near match of notes__find', (name) => {
  expect(resolve(name, { query: 'x' }, [external('notes__find', { query: text })]).name).toBe('notes__find');
});

test('a near match must be unique', () => {
  const servers = [external('notes__seek', { query: text }), external('mail__seek', { query: text })];
  expect(resolve('seek', { query: 'x' }, servers)).toMatchObject({ name: 'seek', repaired: false });
});

test.each([
  [
    { '-i': true, '-A': 2, type: 'py', output_mode: 'content' },
    { glob: '*.py', ignore_case: true, context: 2 },
  ],
  [
    { case_sensitive: false, literal: true, pattern: 'a.b' },
    { pattern: 'a\\.b', ignore_case: true },
  ],
  [{ '-v': true }, expect.stringContaining('grep has no argument -v')],
])("another agent's search arguments %j are translated or refused", (given, expected) => {
  const resolved = resolveCall({ name: 'grep', arguments: { pattern: 'a', ...given } }, [grepTool({})]);
  expect(resolved.fault ?? resolved.arguments).toEqual(resolved.fault ? expected : { pattern: 'a', ...expected });
});

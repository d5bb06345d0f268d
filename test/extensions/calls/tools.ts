const text = { type: 'string' };
const whole = { type: 'integer' };

export const tool = (name, properties, required = Object.keys(properties), external = false) => ({
  name,
  description: '',
  parameters: { type: 'object', properties, required },
  external,
});

export const TOOLS = [
  tool('read_file', { path: text, offset: whole, limit: whole }, ['path']),
  tool('write_file', { path: text, content: text }),
  tool('edit_file', { path: text, old_string: text, new_string: text, replace_all: { type: 'boolean' } }, [
    'path',
    'old_string',
    'new_string',
  ]),
  tool('grep', { pattern: text, path: text, glob: text }, ['pattern']),
  tool('glob', { pattern: text, path: text }, ['pattern']),
  tool('bash', { command: text, timeout: whole }, ['command']),
];

import { UserError } from '../../core/errors.js';

const FRONT_MATTER = /^---[ \t]*\n(?:([\s\S]*?)\n)?---[ \t]*(?:\n|$)/;

/** A Markdown file's fields, by their names in lower case, and the text after them. */
export async function parseFrontMatter(text: string): Promise<{ fields: Map<string, string>; body: string }> {
  const [whole = '', head = ''] = FRONT_MATTER.exec(text) ?? [];
  if (!whole && /^---\s/.test(text)) throw new UserError('its front matter has no closing ---');
  const fields = new Map<string, string>();
  for (const block of head.split(/\n(?=[\w-]+:)/)) {
    const [, name, value = ''] = /^([\w-]+):[ \t]*(.*)$/s.exec(block.trimEnd()) ?? [];
    if (name) fields.set(name.toLowerCase(), await readValue(name, value));
  }
  return { fields, body: text.slice(whole.length).trim() };
}

/** Other agents take a plain line as it is, so real files hold colons and brackets that YAML would refuse. */
async function readValue(name: string, value: string): Promise<string> {
  if (/^[^"'[{|>]/.test(value) ? !value.includes('\n') : name === 'argument-hint' && value.startsWith('['))
    return value;
  const { parseDocument } = await import('yaml');
  const document = parseDocument(`value: ${value}`, { schema: 'failsafe' });
  if (document.errors.length > 0) throw new UserError(`its field ${name} is not valid YAML`);
  return String(document.get('value') ?? '').trim();
}

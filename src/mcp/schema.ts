import type { JsonSchema } from '../core/conversation.js';
import { isFields } from '../core/fields.js';
import { oneLine } from '../core/text.js';

const MAX_DEPTH = 6;
/** References can multiply. Past this many, a schema's remaining parts are left open. */
const MAX_PARTS = 1000;
const MAX_DESCRIPTION = 400;
const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'];
const CONSTRAINTS = [
  'default',
  'format',
  'pattern',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
];

interface Walk {
  root: JsonSchema;
  partsLeft: number;
}

/**
 * Rewrites a tool's schema in the few keywords that Ollama keeps and llama.cpp can turn into a grammar.
 * Constraints become words in the description, and the MCP server enforces them.
 */
export function plainSchema(schema: unknown): JsonSchema {
  const root = isFields(schema) ? schema : {};
  const { properties = {}, required = [] } = simplify(root, { root, partsLeft: MAX_PARTS }, [root], 0);
  return { type: 'object', properties, required };
}

/** `within` holds the referenced schemas that this one lies in. */
function simplify(written: unknown, walk: Walk, within: unknown[], depth: number): JsonSchema {
  const inside = [...within];
  const schema = flatten(written, walk, inside);
  const child = (part: unknown): JsonSchema => simplify(part, walk, inside, depth + 1);
  const types = typesOf(schema);
  const description = describe(schema);
  const forms = listOf(schema.anyOf).length > 0 ? listOf(schema.anyOf) : types.map((type) => ({ ...schema, type }));
  if (forms.length > 1 && depth < MAX_DEPTH) return { anyOf: forms.map((form) => child(bare(form))), ...description };

  const [type] = types;
  const values = listOf(schema.enum).filter((value) => value !== null && typeof value !== 'object');
  const plain = { ...(type && { type }), ...description, ...(values.length > 0 && { enum: [...new Set(values)] }) };
  if (type === 'array') return { ...plain, items: depth < MAX_DEPTH ? child(schema.items) : {} };
  if (type !== 'object' || !isFields(schema.properties) || depth >= MAX_DEPTH) return plain;
  const entries = Object.entries(schema.properties).filter(([, property]) => property !== false);
  const required = entries.map(([name]) => name).filter((name) => listOf(schema.required).includes(name));
  const properties = Object.fromEntries(entries.map(([name, property]) => [name, child(property)]));
  return { ...plain, properties, ...(required.length > 0 && { required }) };
}

/** Folds `$ref`, `allOf`, `const` and a choice of like things into one schema. A choice of unlike ones stays in `anyOf`. */
function flatten(written: unknown, walk: Walk, within: unknown[]): JsonSchema {
  if (!isFields(written) || walk.partsLeft-- <= 0) return {};
  const { $ref, allOf, anyOf, oneOf, ...own } = written;
  if ('const' in own) own.enum = [own.const];
  const parts = listOf(allOf).map((part) => flatten(part, walk, within));
  if (typeof $ref === 'string') parts.push(referenced($ref, walk, within));
  const branches = listOf(anyOf ?? oneOf).map((part) => ({ part, path: [...within] }));
  const choices = branches.map(({ part, path }) => flatten(part, walk, path)).filter(({ type }) => type !== 'null');
  within.push(...new Set(branches.flatMap(({ path }) => path.slice(within.length))));
  if (choices.length > 0) parts.push(either(choices));
  return [...parts, own].reduce(both);
}

function referenced(pointer: string, walk: Walk, within: unknown[]): JsonSchema {
  const steps = pointer.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const follow = (at: unknown, step: string): unknown => (at as Record<string, unknown> | undefined)?.[step];
  const target = steps.shift() === '#' ? steps.reduce(follow, walk.root) : undefined;
  if (!isFields(target)) return {};
  if (within.includes(target)) return { type: typesOf(target) };
  within.push(target);
  return flatten(target, walk, within);
}

function both(a: JsonSchema, b: JsonSchema): JsonSchema {
  const merged = { ...a, ...b, required: [...listOf(a.required), ...listOf(b.required)] };
  if (!isFields(a.properties) || !isFields(b.properties)) return merged;
  return { ...merged, properties: { ...a.properties, ...b.properties } };
}

function either(choices: JsonSchema[]): JsonSchema {
  const [first = {}] = choices;
  if (choices.length === 1) return first;
  const types = [...new Set(choices.flatMap(typesOf))];
  if (types.length > 1 || types[0] === 'array') return { type: types, anyOf: choices };
  if (types[0] !== 'object') {
    const isClosed = choices.every((choice) => Array.isArray(choice.enum));
    const values = isClosed ? choices.flatMap((choice) => choice.enum) : [];
    return { type: types, description: first.description, enum: values };
  }
  const variants = new Map<string, unknown[]>();
  for (const [name, property] of choices.flatMap(({ properties }) => Object.entries(properties ?? {}))) {
    variants.set(name, [...(variants.get(name) ?? []), property]);
  }
  const properties = Object.fromEntries([...variants].map(([name, anyOf]) => [name, { anyOf }]));
  const required = listOf(first.required).filter((name) => choices.every((one) => listOf(one.required).includes(name)));
  return { type: 'object', ...(variants.size > 0 && { properties }), required };
}

function typesOf(schema: JsonSchema): string[] {
  const implied = [schema.properties && 'object', schema.items && 'array', ...listOf(schema.enum).map((v) => typeof v)];
  const named = [schema.type ?? implied].flat();
  return TYPES.filter((type) => named.includes(type));
}

function describe(schema: JsonSchema): { description?: string } {
  const limits = CONSTRAINTS.flatMap((key) => {
    const value = schema[key];
    // Generators bound every integer by the largest safe one, which tells a model nothing.
    if (value === undefined || value === null || value === Number.MAX_SAFE_INTEGER) return [];
    return value === Number.MIN_SAFE_INTEGER ? [] : [`${key} ${oneLine(JSON.stringify(value), 80)}`];
  });
  const text = typeof schema.description === 'string' ? oneLine(schema.description, MAX_DESCRIPTION) : '';
  const description = `${text} ${limits.length > 0 ? `(${limits.join(', ')})` : ''}`.trim();
  return description ? { description } : {};
}

/** One form of a choice, without the words that the choice itself carries. */
function bare(form: unknown): JsonSchema {
  const { type, properties, required, items, enum: values } = form as JsonSchema;
  return { type, properties, required, items, enum: values };
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

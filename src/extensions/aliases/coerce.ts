import { type Fields, isFields } from '../../core/fields.js';
import { parseLiteral } from './literal.js';

export function propertiesOf(schema: unknown): Fields {
  return isFields(schema) && isFields(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: unknown): string[] {
  return isFields(schema) && Array.isArray(schema.required) ? schema.required : [];
}

/** Gives a value the type that its schema asks for, where it has one reading. Otherwise validation will name it. */
function coerce(value: unknown, schema: unknown): unknown {
  if (!isFields(schema)) return value;
  const types = typesOf(schema);
  const typed = !types.length || types.some((type) => hasType(value, type)) ? value : convert(value, types);
  if (Array.isArray(typed)) return typed.map((item) => coerce(item, schema.items));
  return isFields(typed) ? coerceFields(typed, schema) : typed;
}

export function coerceFields(fields: Fields, schema: unknown): Fields {
  const properties = propertiesOf(schema);
  const entries = Object.entries(fields).flatMap(([key, value]) => {
    const property = Object.hasOwn(properties, key) ? properties[key] : undefined;
    return isLeftBlank(value, property) && !requiredOf(schema).includes(key) ? [] : [[key, coerce(value, property)]];
  });
  return Object.fromEntries(entries);
}

/** Models fill an argument that they do not need with a null or an empty string. */
function isLeftBlank(value: unknown, schema: unknown): boolean {
  const types = typesOf(schema);
  const isBlank = value === null || (typeof value === 'string' && /^(|null|none)$/i.test(value));
  return isBlank && types.length > 0 && !types.some((type) => hasType(value, type));
}

function convert(value: unknown, types: unknown[]): unknown {
  if (typeof value === 'string') {
    const parsed = parseLiteral(/^\s*(true|false)\s*$/i.test(value) ? value.toLowerCase() : value);
    // Digits beyond a double's precision would be changed by the conversion.
    const isExact = !Number.isInteger(parsed) || Number.isSafeInteger(parsed);
    if (isExact && types.some((type) => hasType(parsed, type))) return parsed;
    return types.includes('array') && !/^\s*\[|,/.test(value) ? [value] : value;
  }
  if (value === null) return value;
  if (types.includes('string'))
    return typeof value === 'object' ? `${JSON.stringify(value, null, 2)}\n` : String(value);
  if (types.includes('boolean') && (value === 0 || value === 1)) return value === 1;
  return types.includes('array') ? [value] : value;
}

function typesOf(schema: unknown): unknown[] {
  if (!isFields(schema)) return [];
  const options = schema.anyOf ?? schema.oneOf;
  return Array.isArray(options) ? options.flatMap(typesOf) : [schema.type ?? []].flat();
}

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isFields(value);
  return type === 'null' ? value === null : typeof value === type;
}

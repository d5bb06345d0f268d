import { attempt } from './errors.js';

/** An object as JSON has them: not an array, and not null. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Nothing for text that is not JSON, such as a line that a crash cut short. The type is the caller's claim. */
export const parseJson = <T = unknown>(text: string): T | undefined => attempt(() => JSON.parse(text));

/** A call's arguments as a value, or as they came where they are not JSON. */
export const parseArguments = (text: string): unknown => parseJson(text.trim() || '{}') ?? text;

import { existsSync, readFileSync, statSync } from 'node:fs';
import { parse, stringify, TomlError } from 'smol-toml';
import { decodeText } from '../core/encoding.js';
import { attempt, UsageError } from '../core/errors.js';
import { replaceFile } from '../storage/replace-file.js';
import { type Layer, parseLayer, settingKey } from './layer.js';
import type { SettingKey } from './settings.js';

const MAX_BYTES = 1024 * 1024;

export function readSettingsFile(path: string): Layer {
  return parseLayer(parseToml(readText(path), path), path);
}

export function readDenyRules(path: string): string[] {
  const entries = Object.entries(parseToml(readText(path), path)).filter(([key]) => key.toLowerCase() === 'deny');
  return parseLayer(Object.fromEntries(entries), path).values.deny ?? [];
}

/** Sets one key, or with no value removes it. The file's other lines and comments stay as they are. */
export function writeSetting(path: string, key: SettingKey, value: unknown): void {
  parseLayer({ [key]: value }, 'lcode config set');
  replaceAssignment(path, key, value === undefined ? [] : [stringify({ [key]: value }).trim()]);
}

/** Removes a key, also a misspelt one, and says whether it was there. */
export function unsetSetting(path: string, name: string): boolean {
  const removed = /^[\w-]+$/.test(name) && replaceAssignment(path, name, []);
  if (!removed) settingKey(name, 'lcode config unset');
  return removed;
}

function replaceAssignment(path: string, key: string, replacement: string[]): boolean {
  const text = readText(path);
  parseToml(text, path);
  const lines = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  const { start, end } = findAssignment(lines, key);
  if (start === end && replacement.length === 0) return false;
  lines.splice(start, end - start, ...replacement);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  replaceFile(path, lines.map((line) => line + newline).join(''));
  return end > start;
}

/** The lines that assign a key, or the empty span at the end. */
function findAssignment(lines: string[], key: string): { start: number; end: number } {
  const assigns = new RegExp(`^\\s*["']?${key.replace(/[-_]/g, '[-_]')}["']?\\s*=`, 'i');
  const start = lines.findIndex((line) => assigns.test(line));
  if (start < 0) return { start: lines.length, end: lines.length };
  let end = start + 1;
  while (end < lines.length && !attempt(() => parse(lines.slice(start, end).join('\n')))) end++;
  return { start, end };
}

function readText(path: string): string {
  if (!existsSync(path)) return '';
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new UsageError(`${path} must be a text file of at most 1 MiB.`);
  return decodeText(readFileSync(path));
}

function parseToml(text: string, path: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const fault = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new UsageError(`${path}, line ${error.line}: ${fault}. Write UTF-8 lines such as model = "qwen3.5:9b".`);
  }
}

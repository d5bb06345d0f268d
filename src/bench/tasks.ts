import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { decodeText } from '../core/encoding.js';
import { messageOf, UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { fingerprint, listFiles } from './files.js';
import { LANGUAGES, type Language, type LanguageName } from './languages.js';

export interface Task {
  name: string;
  text: string;
  tier: number;
  /** Kept out of all tuning, so that its score tells how the tuning carries over. */
  heldOut: boolean;
  language: Language;
  /** The folder that the agent starts with. */
  project: string;
  /** Laid over the project for scoring. */
  hidden: string;
  /** Laid over the project, it solves the task. */
  solution: string;
  /** Changes with any file of the task. */
  version: string;
}

export interface TaskChoice {
  tiers?: number[];
  names?: string[];
  heldOut?: 'only' | 'skip';
}

/** The text is passed as one argument, and Linux allows that 128 KiB. */
const MAX_TEXT = 20_000;

const manifest = z.strictObject({
  text: z.string().trim().min(1).max(MAX_TEXT),
  language: z
    .string()
    .toLowerCase()
    .pipe(z.enum(Object.keys(LANGUAGES) as LanguageName[])),
  tier: z.int().positive().default(1),
  held_out: z.boolean().default(false),
});

/** The tasks in a folder, easiest tier first. The folder can also be a single task. */
export function loadTasks(folder: string): Task[] {
  const root = resolve(folder);
  if (existsSync(join(root, 'task.toml'))) return [loadTask(root)];
  const tasks = (existsSync(`${root}/`) ? readdirSync(root) : [])
    .filter((name) => ['task.toml', 'project'].some((part) => existsSync(join(root, name, part))))
    .sort()
    .map((name) => loadTask(join(root, name)));
  if (tasks.length === 0) throw new UsageError(`There are no tasks in ${root}. Each is a folder with a task.toml.`);
  return tasks.sort((a, b) => a.tier - b.tier);
}

export function chooseTasks(tasks: Task[], { tiers, names, heldOut }: TaskChoice): Task[] {
  const known = tasks.map((task) => task.name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown) throw new UsageError(`There is no task "${oneLine(unknown)}". There are: ${known.join(', ')}.`);
  const chosen = tasks
    .filter((task) => !tiers || tiers.includes(task.tier))
    .filter((task) => !names || names.includes(task.name))
    .filter((task) => !heldOut || task.heldOut === (heldOut === 'only'));
  if (chosen.length === 0) throw new UsageError('No task fits --tier, --only and --held-out together; choose wider.');
  return chosen;
}

function loadTask(folder: string): Task {
  const { text, tier, held_out, language } = readManifest(join(folder, 'task.toml'));
  const task = {
    name: basename(folder),
    text,
    tier,
    heldOut: held_out,
    language: LANGUAGES[language],
    project: join(folder, 'project'),
    hidden: join(folder, 'hidden'),
    solution: join(folder, 'solution'),
    version: fingerprint(listFiles(folder).flatMap((file) => [file, readFileSync(join(folder, file))])),
  };
  const hidden = listFiles(task.hidden);
  const clash = hidden.find((file) => existsSync(join(task.project, file)));
  if (clash) throw new UsageError(`${folder}: hidden/${clash} would replace project/${clash}. Rename one.`);
  if (!hidden.some((file) => task.language.tests.test(file))) {
    throw new UsageError(`${task.hidden} needs a test file, with a name that matches ${task.language.tests}.`);
  }
  if (!existsSync(task.solution)) throw new UsageError(`${folder} needs solution/, with the files that solve it.`);
  return task;
}

function readManifest(path: string): z.output<typeof manifest> {
  try {
    return manifest.parse(parse(decodeText(readFileSync(path)).replaceAll('\r\n', '\n')));
  } catch (error) {
    const fault = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(
      `${path}: ${oneLine(fault, 300)}. It takes text and language, and may have tier and held_out.`,
    );
  }
}

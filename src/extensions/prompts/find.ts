import { join, parse } from 'node:path';
import type { Config } from '../../config/load.js';
import { messageOf, UserError } from '../../core/errors.js';
import { foldersDownTo } from '../../core/repository.js';
import { oneLine } from '../../core/text.js';
import { packageFile } from '../../storage/package-file.js';
import { list } from '../../workspace/disk.js';
import { placesOf } from '../../workspace/places.js';
import { readInside } from '../../workspace/read-inside.js';
import { parseFrontMatter } from './front-matter.js';

const MAX_IN_A_FOLDER = 1000;
const MAX_CHARS = 200_000;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,63}$/u;

/** A command or a skill: a Markdown file that becomes part of a request. */
export interface PromptFile {
  name: string;
  path: string;
  description: string;
  fields: Map<string, string>;
  body: string;
  isSkill: boolean;
  /** The repository that it came with, which it may not leave. Absent for lcode's and the user's. */
  root?: string;
}

type Candidate = Pick<PromptFile, 'name' | 'path' | 'isSkill' | 'root'>;

/** Of two with one name, the nearer to the project wins. `warn` is told of each that cannot be used. */
export async function findPromptFiles(config: Config, warn: (text: string) => void): Promise<PromptFile[]> {
  const read = await Promise.all(
    candidatesFor(config).map((candidate) =>
      load(candidate).catch((error: unknown) => void warn(`${candidate.path} is left out: ${messageOf(error)}.`)),
    ),
  );
  const byName = new Map(read.flatMap((file) => (file ? [[file.name.toLowerCase(), file] as const] : [])));
  return [...byName.values()];
}

function candidatesFor(config: Config): Candidate[] {
  const { home } = placesOf(config);
  const folders = foldersDownTo(config.project);
  const [root] = folders;
  const under = (folder: string, names: string[]) => names.map((name) => join(folder, name));
  const skillFolders = (folder: string) => under(folder, ['.agents', '.claude', '.lcode']);
  return [
    ...commandsIn(packageFile('data/commands')),
    ...[...skillFolders(home), config.paths.config].flatMap((folder) => skillsIn(join(folder, 'skills'))),
    ...commandsIn(join(config.paths.config, 'commands')),
    ...folders.flatMap((folder) => [
      ...under(folder, ['.claude', '.lcode']).flatMap((own) => commandsIn(join(own, 'commands'), root)),
      ...skillFolders(folder).flatMap((own) => skillsIn(join(own, 'skills'), root)),
    ]),
  ];
}

const namesIn = (folder: string): string[] => list(folder).sort().slice(0, MAX_IN_A_FOLDER);

/** `git/sync.md` is `/git:sync`. */
function commandsIn(folder: string, root?: string, prefix = ''): Candidate[] {
  return namesIn(folder).flatMap((file) => {
    const path = join(folder, file);
    if (/\.md$/i.test(file)) return [{ name: prefix + file.slice(0, -3), path, isSkill: false, root }];
    return prefix ? [] : commandsIn(path, root, `${file}:`);
  });
}

function skillsIn(folder: string, root?: string): Candidate[] {
  return namesIn(folder).flatMap((name) => {
    const file = namesIn(join(folder, name)).find((one) => one.toLowerCase() === 'skill.md');
    return file ? [{ name, path: join(folder, name, file), isSkill: true, root }] : [];
  });
}

async function load(candidate: Candidate): Promise<PromptFile> {
  const { path, root, isSkill } = candidate;
  const text = readInside(root ?? parse(path).root, path);
  if (!text) throw new UserError('it is empty or unreadable, or a link out of the repository');
  if (text.length > MAX_CHARS) throw new UserError('it is longer than 200,000 characters');
  const { fields, body } = await parseFrontMatter(text);
  const name = [isSkill ? fields.get('name') : undefined, candidate.name].find((one) => one && NAME.test(one));
  if (!name) throw new UserError('its name must be up to 64 letters, digits and hyphens');
  const description = oneLine(fields.get('description') || (body.split('\n')[0]?.replace(/^#+/, '') ?? ''), 1024);
  return { ...candidate, name, description, fields, body };
}

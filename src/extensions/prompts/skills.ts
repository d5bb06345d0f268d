import { dirname, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { count, oneLine } from '../../core/text.js';
import type { PreparedCall } from '../../core/tool.js';
import { realPath } from '../../workspace/disk.js';
import { readInside } from '../../workspace/read-inside.js';
import type { PromptFile } from './find.js';

const HEADING = 'Skills. Before a task that one fits, read it with read_file, as path skill:NAME.';
const DESCRIPTION_CHARS = [300, 150, 80, 40];
/** A skill may lie outside the project, so it has a name of its own there. */
export const SKILL_PATH = /^skill:([^/]*)\/?(.*)$/;

export const forModel = (files: PromptFile[]): PromptFile[] =>
  files.filter(({ isSkill, fields }) => isSkill && fields.get('disable-model-invocation')?.toLowerCase() !== 'true');

/** With their descriptions as long as there is room for, or else by name alone, or else as many names as fit. */
export function listSkills(skills: PromptFile[], maxChars: number): string {
  const described = DESCRIPTION_CHARS.map((chars) =>
    skills.map(({ name, description }) => `- ${name}: ${oneLine(description, chars)}`).join('\n'),
  );
  const room = maxChars - HEADING.length;
  const whole = described.find((text) => Buffer.byteLength(text) <= room);
  if (whole) return `${HEADING}\n${whole}`;
  const ending = `The path skill: describes all ${count(skills.length, 'skill')}.`;
  const names = skills.map(({ name }) => name).join(' ');
  return `${HEADING}\n${names.slice(0, Math.max(0, `${names} `.lastIndexOf(' ', room - ending.length)))}\n${ending}`;
}

export function withHeading({ name, path }: PromptFile, text: string): string {
  return `Skill ${name}, in ${dirname(path)}. Read its other files as skill:${name}/FILE.\n\n${text}`;
}

/** Reads `skill:NAME` or `skill:NAME/FILE`. With no name, it lists them all. */
export function prepareRead(skills: PromptFile[], path: string): PreparedCall {
  const [, name, file] = SKILL_PATH.exec(path) ?? [];
  if (!name)
    return {
      effect: { kind: 'read' },
      run: async () => ({ text: listSkills(skills, Infinity), summary: count(skills.length, 'skill') }),
    };
  const skill = skills.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!skill) throw new UserError(`There is no skill ${oneLine(name)}. The path skill: lists them.`);
  const folder = realPath(dirname(skill.path));
  return {
    effect: { kind: 'read', realPath: realPath(file ? join(folder, file) : skill.path) },
    async run() {
      const text = file ? readInside(folder, file) : withHeading(skill, skill.body);
      if (!text) throw new UserError(`The skill ${skill.name} has no file ${oneLine(file ?? '')}.`);
      return { text, summary: count(text.split('\n').length, 'line') };
    },
  };
}

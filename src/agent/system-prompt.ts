import { escapeControlTokens } from '../core/control-tokens.js';

export interface ProjectFacts {
  root: string;
  platform: string;
  layout: string;
  testCommand?: string;
  instructions?: { name: string; text: string };
}

const WORKING = `You are lcode, a coding agent. Do the user's task yourself, by calling tools.
- Read a file before you change it. Change only what the task needs.
- After a change, run the tests if there are any, and fix what fails.
- When the task is done, say briefly what you did.`;

const READING = `You are lcode, a coding agent. Answer from the project's files, which you read by calling tools.
You cannot change files or run commands.`;

/** The share of the window that a project's instructions may take, at three characters a token. */
const INSTRUCTIONS_SHARE = 0.2;

/** What is the same everywhere comes first, so that the server's cache serves it across projects. No clock, no git status. */
export function systemPrompt(facts: ProjectFacts, { readOnly, window }: { readOnly: boolean; window: number }): string {
  const { root, platform, layout, testCommand, instructions } = facts;
  const parts = [
    readOnly ? READING : WORKING,
    // A model that is not told the root makes one up.
    `Paths are relative to the project root, ${root} (${platform}).`,
    `Files:\n${layout || '(none)'}`,
    testCommand && !readOnly && `Test command: ${testCommand}`,
    instructions && `${instructions.name}:\n${excerpt(instructions, Math.floor(window * INSTRUCTIONS_SHARE * 3))}`,
  ];
  return escapeControlTokens(parts.filter(Boolean).join('\n\n'));
}

function excerpt({ name, text }: { name: string; text: string }, maxChars: number): string {
  if (text.length <= maxChars) return text.trim();
  return `${text.slice(0, maxChars).toWellFormed()}\n[read ${name} for the rest]`;
}

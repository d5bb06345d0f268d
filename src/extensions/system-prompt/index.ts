import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { describeProject } from '../../workspace/describe.js';
import { findTestCommand } from '../../workspace/test-command.js';

const WORKING = `You are lcode, a coding agent. Do the user's task yourself, by calling tools.
- Read a file before you change it. Change only what the task needs.
- After a change, run the tests if there are any, and fix what fails.
- When the task is done, say briefly what you did.`;

const READING = `You are lcode, a coding agent. Answer from the project's files, which you read by calling tools.
You cannot change files or run commands.`;

const CHARS_PER_TOKEN = 3;
const MAX_INSTRUCTION_CHARS = 8000;

/** What is the same everywhere comes first, so that the server's cache serves it across projects. No clock, no git status. */
export function systemPrompt({ config: { project, settings } }: ExtensionContext): Extension {
  const readOnly = settings.permission_mode === 'read-only';
  return {
    async prompt(maxTokens) {
      const [{ layout, instructions }, testCommand] = await Promise.all([
        describeProject(project),
        settings.test_command ?? findTestCommand(project),
      ]);
      const parts = [
        readOnly ? READING : WORKING,
        // A model that is not told the root makes one up.
        `Paths are relative to the project root, ${project} (${process.platform}).`,
        `Files:\n${layout || '(none)'}`,
        testCommand && !readOnly && `Test command: ${testCommand}`,
        instructions &&
          `${instructions.name}:\n${excerpt(instructions, Math.min(MAX_INSTRUCTION_CHARS, maxTokens * CHARS_PER_TOKEN))}`,
      ];
      return parts.filter(Boolean).join('\n\n');
    },
  };
}

function excerpt({ name, text }: { name: string; text: string }, maxChars: number): string {
  if (text.length <= maxChars) return text.trim();
  return `${text.slice(0, maxChars).toWellFormed()}\n[read ${name} for the rest]`;
}

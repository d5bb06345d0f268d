import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { describeLayout, surveyFiles } from '../../workspace/describe.js';
import { findTestCommand } from '../../workspace/test-command.js';

const WORKING = `You are lcode, a coding agent. Do the user's task yourself, by calling tools.
- Read a file before you change it. Change only what the task needs.
- After a change, run the tests if there are any, and fix what fails.
- When the task is done, say briefly what you did.`;

const READING = `You are lcode, a coding agent. Answer from the project's files, which you read by calling tools.
You cannot change files or run commands.`;

/** What is the same everywhere comes first, so that the server's cache serves it across projects. No clock, no git status. */
export function systemPrompt({ config: { project, settings } }: ExtensionContext): Extension {
  const readOnly = settings.permission_mode === 'read-only';
  return {
    async prompt() {
      const survey = await surveyFiles(project);
      const [layout, testCommand] = await Promise.all([
        describeLayout(project, survey),
        settings.test_command ?? findTestCommand(project, [], survey),
      ]);
      const parts = [
        readOnly ? READING : WORKING,
        // A model that is not told the root makes one up.
        `Paths are relative to the project root, ${project} (${process.platform}).`,
        `Files:\n${layout || '(none)'}`,
        testCommand && !readOnly && `Test command: ${testCommand}`,
      ];
      return parts.filter(Boolean).join('\n\n');
    },
  };
}

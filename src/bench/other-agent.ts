import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { parse, type Word } from 'unbash';
import { attempt, UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import type { AgentProgram } from './contender.js';

const PLACEHOLDER = /\{(task|model|url)\}/g;
const EXPANSION = /"type":"\w*(Expansion|Substitution)"/;

/**
 * Reads `[NAME: ]COMMAND`. The command is split into words before the task goes in, so no shell ever sees that.
 * `readable` is what else the command needs to see in the sandbox.
 */
export function otherAgent(option: string, readable: string[]): { name: string; agent: AgentProgram } {
  const [, name, command = ''] = /^\s*(?:([\w.+-]+):\s+)?(.*)$/s.exec(option) ?? [];
  const given = wordsOf(command);
  if (!given.some((word) => word.includes('{task}'))) {
    throw new UsageError(`--agent needs {task} where the task goes, as in --agent 'my-agent --ask {task}'.`);
  }
  // It will start in another folder.
  const files = given.map((word) => fileNamedBy(word));
  const words = given.map((word, index) => files[index] ?? word);
  return {
    name: name ?? oneLine(command, 30),
    agent: {
      id: command,
      readable: [...files.filter((file) => file !== undefined), ...readable],
      launch({ text, model, url, scratch }) {
        const openAiUrl = new URL(url).pathname === '/' ? `${url}/v1` : url;
        const values: Record<string, string> = { task: text, model: model.servedName, url: openAiUrl };
        return {
          argv: words.map((word) => word.replace(PLACEHOLDER, (_, key) => values[key] ?? '')),
          env: {
            BENCH_MODEL: model.servedName,
            BENCH_WINDOW: String(model.window),
            BENCH_SCRATCH: scratch,
            OLLAMA_HOST: url,
            ANTHROPIC_BASE_URL: url,
            OPENAI_BASE_URL: openAiUrl,
            OPENAI_API_KEY: 'unused',
          },
        };
      },
    },
  };
}

function wordsOf(command: string): string[] {
  const { commands, errors } = parse(command);
  const node = commands.length === 1 && !commands[0]?.background && !errors?.length ? commands[0]?.command : undefined;
  const parts = node?.type === 'Command' ? [...node.prefix, node.name, ...node.suffix] : [undefined];
  if (parts.every((part): part is Word => part?.type === 'Word') && !EXPANSION.test(JSON.stringify(parts))) {
    return parts.map((word) => (word.text.startsWith('~/') ? homedir() + word.value.slice(1) : word.value));
  }
  throw new UsageError(
    '--agent takes one program and its arguments. For variables use `env NAME=value …`, and for pipes or $ a script.',
  );
}

function fileNamedBy(word: string): string | undefined {
  return word.includes('/') && attempt(() => statSync(word).isFile()) ? resolve(word) : undefined;
}

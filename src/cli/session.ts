import { type Command, Option } from 'commander';
import type { ConfigInput } from '../config/load.js';
import { UsageError } from '../core/errors.js';
import { action, commaList, repeatable } from './helpers.js';

interface SessionFlags {
  print?: boolean;
  model?: string;
  context?: string;
  provider?: string;
  baseUrl?: string;
  readOnly?: boolean;
  plan?: boolean;
  allow?: string[];
  deny?: string[];
  autoEdit?: boolean;
  yolo?: boolean;
  yes?: boolean;
  trust?: boolean;
  addDir?: string[];
  sandbox?: boolean;
  showThinking?: boolean;
  think?: string | false;
  maxSteps?: string;
  tries?: string;
  until?: string;
  without?: string[];
  continue?: boolean;
  resume?: string | true;
  output?: 'text' | 'json' | 'stream-json';
}

/** `lcode [task]` and `lcode -p`. */
export function declareSession(program: Command): void {
  program
    .argument('[task...]', 'what to start on')
    .option('-p, --print', 'run one request with nobody to ask, and print the answer')
    .option('-m, --model <name>', 'the model to use')
    .option('--context <size>', 'the window, such as 32k (default: the largest that fits)')
    .addOption(new Option('--read-only', 'offer no edits or commands').conflicts(['autoEdit', 'yolo', 'yes']))
    .addOption(
      new Option('--plan', 'only read, and answer with a plan').conflicts(['readOnly', 'autoEdit', 'yolo', 'yes']),
    )
    .addOption(new Option('--auto-edit', 'edit files without asking').conflicts(['yolo', 'yes']))
    .option('--yolo', 'ask only before dangerous actions')
    .option('--yes', 'the same as --yolo')
    .option('--allow <rule>', "allow this for one run, such as 'bash(make *)'", repeatable)
    .option('--deny <rule>', "forbid this for one run, such as 'read(data/)'", repeatable)
    .option('--trust', "trust this project's tests and settings, for this run")
    .option('--add-dir <folder>', 'let file tools into another folder', repeatable)
    .option('--sandbox', 'run commands in a sandbox')
    .option('--show-thinking', "show the model's reasoning")
    .option('--think <effort>', 'how much the model reasons: off, low, medium or high')
    .option('--no-think', 'the same as --think off')
    .option('--max-steps <n>', 'stop a request after this many replies (default: 150)')
    .option('--until <command>', 'the request is done when this command passes')
    .option('--tries <n>', 'attempts at getting a failing check to pass (default: 8)')
    .option('--without <aids>', 'switch off aids for small models, by name', commaList)
    .addOption(new Option('-c, --continue', "continue this folder's latest session").conflicts('resume'))
    .option('--resume [id]', 'pick an earlier session')
    .addOption(new Option('--output <format>', 'what -p prints').choices(['text', 'json', 'stream-json']))
    .option('--provider <name>', 'ollama, llama.cpp, openai or anthropic')
    .option('--base-url <url>', "the provider's address")
    .action(action(startSession));
}

function configInput(flags: SessionFlags): ConfigInput {
  const modes = {
    'read-only': flags.readOnly,
    plan: flags.plan,
    'auto-edit': flags.autoEdit,
    yolo: flags.yolo || flags.yes,
  };
  return {
    trust: flags.trust,
    flags: {
      model: flags.model,
      context: flags.context,
      provider: flags.provider,
      base_url: flags.baseUrl,
      permission_mode: Object.entries(modes).find(([, given]) => given)?.[0],
      add_dirs: flags.addDir,
      sandbox: flags.sandbox,
      show_thinking: flags.showThinking,
      think: flags.think,
      max_steps: flags.maxSteps,
      tries: flags.tries,
      until: flags.until,
      // The user has just typed it, so it needs no approval.
      allow: flags.until?.trim() ? [`bash(${flags.until.trim()})`, ...(flags.allow ?? [])] : flags.allow,
      deny: flags.deny,
      without: flags.without,
    },
  };
}

async function startSession(words: string[], flags: SessionFlags): Promise<number> {
  const [input, task] = [configInput(flags), words.join(' ')];
  const resume = flags.continue ? 'latest' : flags.resume === true ? 'pick' : flags.resume;
  if (flags.print) {
    if (resume === 'pick') throw new UsageError('With -p, --resume needs a session id. Use -c for the latest session.');
    return (await import('./print.js')).printCommand({ input, task, resume, output: flags.output ?? 'text' });
  }
  if (flags.output) throw new UsageError('--output goes with -p.');
  return (await import('./repl.js')).replCommand({ input, task, resume });
}

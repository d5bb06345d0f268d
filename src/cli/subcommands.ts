import { type Command, Option } from 'commander';
import type { Config } from '../config/load.js';
import type { BenchFlags } from './bench.js';
import { action, commaList, repeatable } from './helpers.js';
import type { McpRequest } from './mcp.js';

type Switches = Partial<Record<'yes' | 'json' | 'trust' | 'keep' | 'force', boolean>>;

const TRUST = ['--trust', "include this project's own settings"] as const;

const config = async (flags?: Record<string, unknown>): Promise<Config> =>
  (await import('../config/load.js')).loadConfig({ flags });

export function declareSubcommands(program: Command): void {
  for (const declare of [declareModels, declareConfig, declareUndo, declareMcp, declareAcp, declareBench])
    declare(program);
}

function declareModels(program: Command): void {
  program
    .command('setup [model]')
    .description('get a model running: a name, hf:owner/name, a GGUF file or a folder')
    .option('-y, --yes', 'go on without the question')
    .option('--provider <name>', 'ollama or llama.cpp')
    .action(action(setUp));
  program
    .command('tune')
    .description("measure the engine's settings on this machine, and keep the fastest")
    .option('-m, --model <name>', 'the model to tune')
    .option('--provider <name>', 'ollama or llama.cpp')
    .action(action(async (flags: object) => (await import('./tune.js')).tuneCommand(await config({ ...flags }))));
  program
    .command('models [name...]')
    .description('show which models fit this machine')
    .option('--json', 'print JSON')
    .action(
      action(async (names: string[], flags: Switches) =>
        (await import('./models.js')).modelsCommand(await config(), names, flags),
      ),
    );
  program
    .command('doctor')
    .description('check everything that lcode needs')
    .option(...TRUST)
    .action(action(async ({ trust }: Switches) => (await import('./doctor.js')).doctorCommand({ trust })));
}

/** On a terminal, setup goes on into a session with the new model. */
async function setUp(model: string | undefined, { yes, provider }: Switches & { provider?: string }): Promise<number> {
  const loaded = await config({ provider });
  const { engineFor } = await import('../engines/index.js');
  if (!(await engineFor(loaded).setUp(loaded, { model, yes }))) return 1;
  if (!process.stdin.isTTY || !process.stdout.isTTY) return 0;
  if (!yes) await (await import('./tune.js')).offerTuning(await config());
  return (await import('./repl.js')).replCommand({ input: {} });
}

function declareConfig(program: Command): void {
  const load = () => import('./config.js');
  const command = program
    .command('config')
    .description('show each setting and where it came from')
    .option(...TRUST)
    .action(action(async ({ trust }: Switches) => (await load()).showConfigCommand({ trust })));
  command
    .command('set <key> <value>')
    .description('set one of your settings')
    .action(action(async (key: string, value: string) => (await load()).setConfigCommand(key, value)));
  command
    .command('unset <key>')
    .description('remove one of your settings')
    .action(action(async (key: string) => (await load()).unsetConfigCommand(key)));
}

function declareUndo(program: Command): void {
  const descriptions = {
    undo: "take back the last request's file changes in this folder",
    redo: 'reverse the last undo',
  };
  for (const name of ['undo', 'redo'] as const) {
    program
      .command(name)
      .description(descriptions[name])
      .addOption(new Option('--keep', 'leave files that may hold your work, and restore the rest').conflicts('force'))
      .option('--force', 'overwrite those files too, saving your versions')
      .action(action(async (flags: Switches) => (await import('./undo.js')).undoCommand(name, await config(), flags)));
  }
  program
    .command('recover [step]')
    .description('get back the files that a request, an undo or a redo replaced')
    .action(action(async (step?: string) => (await import('./undo.js')).recoverCommand(await config(), step)));
}

function declareMcp(program: Command): void {
  const mcp = program.command('mcp').description('manage MCP servers');
  const declare = (verb: McpRequest['action'], usage: string, description: string): Command => {
    const command = mcp.command(`${verb} ${usage}`.trim(), { isDefault: verb === 'list' }).description(description);
    return command.action(
      action(async () => {
        const [name, target] = command.processedArgs;
        return (await import('./mcp.js')).mcpCommand({ ...command.opts(), action: verb, name, target });
      }),
    );
  };
  const inProject = ['--project', "in this project's .mcp.json"] as const;
  declare('list', '', 'start each server, and show its state and cost').option(...TRUST);
  declare('tools', '[name]', "show the servers' tools").option(...TRUST);
  declare('catalog', '', 'show well-known servers');
  declare('add', '<name> [target...]', 'add a server: of the catalog, a URL, or a command after --')
    .option(...inProject)
    .option('--env <NAME=VALUE>', 'a variable for a command', repeatable)
    .option('--header <header>', 'a "Name: value" for a URL', repeatable);
  declare('remove', '<name>', 'remove a server').option(...inProject);
  declare('login', '<name>', 'sign in through the browser').option(...TRUST);
  declare('logout', '<name>', 'forget a sign-in').option(...TRUST);
}

function declareAcp(program: Command): void {
  program
    .command('acp')
    .description('serve an editor over the Agent Client Protocol')
    .action(action(async () => (await import('../acp/serve.js')).serve()));
}

function declareBench(program: Command): void {
  program
    .command('bench')
    .description('score models and agents on coding tasks')
    .argument('[model...]', 'the models to score (default: yours)')
    .option('--tier <numbers>', 'only these tiers, such as 1,2', commaList)
    .option('--only <names>', 'only these tasks', commaList)
    .addOption(
      new Option('--held-out <choice>', 'keep only the held-out tasks, or skip them').choices(['only', 'skip']),
    )
    .option('--tasks <folder>', 'your own tasks')
    .option('--attempts <n>', 'attempts at each task (default: 1)')
    .option('--max-steps <n>', 'model replies in an attempt (default: 30)')
    .option('--timeout <seconds>', 'time for an attempt (default: 600)')
    .option('--without <aids>', 'score lcode without these aids, or `all`; repeatable', repeatable)
    .option('--agent <command>', "score another agent: '[NAME: ]COMMAND {task}'; repeatable", repeatable)
    .option('--baseline', 'also score plain lcode, and compare the others with it')
    .option('--readable <path>', 'let other agents read this in the sandbox; repeatable', repeatable)
    .option('--context <size>', 'the window, such as 8k')
    .option('--provider <name>', 'ollama, llama.cpp, openai or anthropic')
    .option('--base-url <url>', "the provider's address")
    .option('--run <name>', 'store the results under this name, or add to that run')
    .option('--report <runs...>', 'print and compare stored runs')
    .addOption(new Option('--selftest', 'check that each task fails as shipped and can be solved').conflicts('report'))
    .option('--yes', 'go on even without a sandbox')
    .addOption(new Option('--json', 'print JSON').conflicts('markdown'))
    .option('--markdown', 'print Markdown')
    .action(
      action(async (models: string[], flags: BenchFlags) => (await import('./bench.js')).benchCommand(models, flags)),
    );
}

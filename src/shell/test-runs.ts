import { dirname } from 'node:path';
import type { Disk } from '../core/disk.js';
import { type Command, pathFrom, programOf, textsOf, type Word } from './command.js';
import { readOptions } from './options.js';

// Options that choose tests or shape the report. Not those that load code, run a program or clear a folder.
const JS = `t: run silent verbose bail coverage runInBand ci no-color no-watch watchAll testNamePattern: grep:
  test-name-pattern: test-only test-reporter`;
const PYTEST =
  'lqsvxk:m:n:r: tb: maxfail: durations: lf ff verbose quiet exitfirst no-header color: capture: co collect-only disable-warnings';
const CARGO =
  'qvp: package: test: lib bins doc all workspace all-features features: release quiet offline no-fail-fast nocapture exact';

const VENV = String.raw`(?:\.\.?/)*\.?v?env/bin/`;
const ENVIRONMENT = `(?:${VENV}|(?:uv|poetry|pipenv) run )?`;
const PYTHON = String.raw`${ENVIRONMENT}python(?:3(?:\.\d+)?)?`;
const ACTIVATE = new RegExp(`^(source|\\.) ${VENV}activate$`);

/** For these, any further argument could name another task. */
const WITHOUT_ARGUMENTS = /^(make( -s)? (test|check)|(mvn|\.\/mvnw|gradle|\.\/gradlew)( -q)? test)$/;
const CHECKS_WITHOUT_ARGUMENTS =
  /^((npm|pnpm|yarn|bun) run|pnpm|yarn|make( -s)?) (build|lint|typecheck|type-check)$|^go (version|env)$|^(cargo|rustc) --version$|^(mvn|\.\/mvnw)( -q)? compile$/;
const NODE_PROGRAM = String.raw`(?:npx |(?:\./)?node_modules/\.bin/)?`;

const RUNNERS: [start: RegExp, options: string][] = [
  [/^(npm|pnpm|yarn|bun)( run)? test$|^npm t$|^node --test$/, JS],
  [/^(npx |(\.\/)?node_modules\/\.bin\/)(vitest|jest|mocha)$/, JS],
  [new RegExp(`^(${ENVIRONMENT}|${PYTHON} -m )pytest$`), PYTEST],
  [new RegExp(`^${PYTHON} -m unittest$`), 'bfqvk:p: verbose failfast'],
  [new RegExp(`^${PYTHON} manage\\.py test$`), 'k:v: failfast'],
  [/^(mix test|swift test|bundle exec rspec)$/, 'e: filter: trace fail-fast'],
  [/^cargo test$/, CARGO],
  [/^go test$/, 'v run: count: timeout: short race cover failfast'],
  // Builds, linters and type checkers, without the options by which they would write source.
  [/^go (build|vet|list|doc)$/, 'v race tags: json'],
  [/^(gofmt -[ld]|golangci-lint run|staticcheck)$/, 's'],
  [/^cargo (build|check|clippy|tree)$|^cargo fmt --check$/, `D:W:${CARGO} all-targets tests`],
  [new RegExp(`^${NODE_PROGRAM}tsc --noEmit$`), 'p pretty skipLibCheck'],
  [new RegExp(`^${NODE_PROGRAM}(eslint|biome (check|lint)|prettier --check)$`), '_ quiet max-warnings: ext:'],
  [
    new RegExp(`^(${ENVIRONMENT}|${PYTHON} -m )(mypy|pyright|flake8|ruff check|(ruff format|black) --check)$`),
    'q quiet strict diff',
  ],
];
const LONGEST_START = 5;

/** The files that a plain run of the project's tests, build or checks names, or nothing if the command is not one. */
export function checkedFiles(command: Command, disk: Disk): Word[] | undefined {
  const texts = textsOf(command.words);
  const line = texts.join(' ');
  if (WITHOUT_ARGUMENTS.test(line) || CHECKS_WITHOUT_ARGUMENTS.test(line)) return [];
  if (ACTIVATE.test(line)) return command.words.slice(1);
  // npx downloads what is not installed.
  if (texts[0] === 'npx' && !disk.kindOf(pathFrom(command.folder, `node_modules/.bin/${texts[1]}`))) return undefined;

  for (let length = 1; length <= LONGEST_START; length++) {
    const start = texts.slice(0, length);
    const options = RUNNERS.find(([pattern]) => pattern.test(start.join(' ')))?.[1];
    if (!options || start.some((text) => text.includes(' '))) continue;
    const args = command.words.slice(length).flatMap((word) => normalise(word, start));
    // Only the program's folder must be in the project: a virtual environment's python is a link to the system's.
    return readOptions(args, options)?.operands.concat({ text: dirname(start[0] ?? ''), kind: 'literal' });
  }
  return undefined;
}

function normalise(word: Word, start: string[]): Word[] {
  // What follows `--` is options again, for the runner behind the command.
  if (word.text === '--') return [];
  // Its value is a folder, so it is checked as one.
  if (start.includes('unittest') && /^-[st]$/.test(word.text)) return [];
  // Any other reporter is a module to load.
  if (/^--test-reporter(?!=(spec|tap|dot)$)/.test(word.text)) return [{ ...word, text: '--import' }];
  return [start[0] === 'go' ? { ...word, text: word.text.replace(/^-(?=\w\w)/, '--') } : word];
}

const ANY_RUNNER = new RegExp(
  `^(${[
    String.raw`(npm|pnpm|yarn|bun)( (-\S+|--?(filter|prefix|w|workspace|C) \S+))*( run)? (test(:\S+)?|t)`,
    String.raw`(node|tsx)( -\S+)* --test`,
    '((yarn|pnpm|bun) )?(vitest|jest|mocha|ava|playwright test)',
    String.raw`(python[\d.]*|py|coverage run)( -[^m]\S*)* (-m (pytest|unittest|tox)|manage\.py test)`,
    String.raw`pytest|py\.test|tox|rspec|ctest|phpunit|cargo nextest run`,
    '(go|cargo|deno|dotnet|mix|swift|dart|flutter|rake|rails) test',
    String.raw`(make|mvnw?|gradlew?)( \S+)* (test|check)`,
  ].join('|')})( |$)`,
);
const RUNS_NO_TESTS = /^(-h|--(help|version|co|collect-only|no-run|list|list-?[tT]ests|fixtures|dry-run))$/;

/** Loosely, to report on it: whether a command runs a test runner, with whatever options. */
export function isTestRunner(command: Pick<Command, 'words'>): boolean {
  const args = textsOf(command.words.slice(1));
  return (
    ANY_RUNNER.test([programOf(command), ...args.slice(0, 20)].join(' ')) &&
    !args.some((arg) => RUNS_NO_TESTS.test(arg))
  );
}

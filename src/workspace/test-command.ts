import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseJson } from '../core/fields.js';
import { foldersDownTo, repositoryOf } from '../core/repository.js';
import { shellWord } from '../core/text.js';
import { listFiles } from './list-files.js';
import { readInside } from './read-inside.js';
import { onceFlags } from './watchers.js';

/** A folder of the project in which tests might be run. */
interface ProjectFolder {
  /** Relative to the project. */
  path: string;
  read(name: string): string;
  has(name: string): boolean;
  /** The way to the nearest file of this name, here or above, within the repository. */
  findUp(name: string): string | undefined;
  /** The manifests and test files under it that match, the shallowest first. */
  find(pattern: RegExp): Promise<string[]>;
}

interface Ecosystem {
  sources: RegExp;
  command(folder: ProjectFolder): Promise<string | undefined> | string | undefined;
}

const PACKAGE_MANIFEST = /^[^/]+\/(package\.json|pyproject\.toml|setup\.py|pytest\.ini|Cargo\.toml|go\.mod|pom\.xml)$/;
const PYTHON_ROOTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'requirements.txt'];
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const NODE_TEST = /(^|[/._-])test(\/[^/]+|-[^/]+)?\.[cm]?js$/;
const RUNS_SCRIPT = /\b(?:npm|pnpm|yarn|bun) (?:run )?([\w:.-]+)/g;
const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

const when = (file: string, command: string) => (folder: ProjectFolder) => (folder.has(file) ? command : undefined);

const ECOSYSTEMS: Ecosystem[] = [
  { sources: /\.([cm]?[jt]sx?|vue|svelte)$/, command: nodeCommand },
  // What the project declares comes before a guess from its language.
  { sources: /\.([cm]?js|rs|go|py|java|kt|exs?|rb|swift|c|cc|cpp|h|hpp)$/, command: makeTarget('test') },
  { sources: /\.[cm]?js$/, command: nodeRunnerCommand },
  { sources: /\.rs$/, command: when('Cargo.toml', 'cargo test') },
  { sources: /\.go$/, command: when('go.mod', 'go test ./...') },
  { sources: /\.py$/, command: pythonCommand },
  { sources: /\.(java|kt)$/, command: when('gradlew', './gradlew test') },
  {
    sources: /\.(java|kt)$/,
    command: (folder) => when('pom.xml', folder.has('mvnw') ? './mvnw test' : 'mvn test')(folder),
  },
  { sources: /\.exs?$/, command: when('mix.exs', 'mix test') },
  { sources: /\.rb$/, command: when('.rspec', 'bundle exec rspec') },
  { sources: /\.swift$/, command: when('Package.swift', 'swift test') },
  { sources: /\.(c|cc|cpp|h|hpp)$/, command: makeTarget('check') },
];

/**
 * The line that runs the tests, worked out from files alone. The package nearest to the changed files
 * comes first, and their language before another. A `survey` of the project's files saves a walk.
 */
export async function findTestCommand(
  project: string,
  changed: readonly string[] = [],
  survey?: string[],
): Promise<string | undefined> {
  const inside = changed.filter((path) => !posix.isAbsolute(path) && !path.startsWith('../'));
  const touched = ECOSYSTEMS.filter(({ sources }) => inside.some((path) => sources.test(path)));
  const sources = inside.filter((path) => touched.some(({ sources }) => sources.test(path)));
  const folders = (sources.length ? foldersAbove(sources) : ['.']).map((path) =>
    folderAt(project, path, path === '.' ? survey : undefined),
  );
  const line = (await firstCommand(folders, touched)) ?? (await firstCommand(folders, ECOSYSTEMS));
  if (line || sources.length) return line;

  // A project may keep its only package in a subfolder.
  const [only, other] = new Set((await folders[0]?.find(PACKAGE_MANIFEST))?.map((path) => posix.dirname(path)));
  return only && !other ? firstCommand([folderAt(project, only)], ECOSYSTEMS) : undefined;
}

async function firstCommand(folders: ProjectFolder[], ecosystems: Ecosystem[]): Promise<string | undefined> {
  for (const folder of folders) {
    for (const { command } of ecosystems) {
      const line = await command(folder);
      if (line) return folder.path === '.' ? line : `cd ${pathWord(folder.path)} && ${line}`;
    }
  }
  return undefined;
}

/** The folders that hold all of these files, the deepest first, and then those that hold the last. */
function foldersAbove(paths: string[]): string[] {
  const chain = (path: string): string[] => (path === '.' ? [] : [posix.dirname(path), ...chain(posix.dirname(path))]);
  const holdsAll = (folder: string) => folder === '.' || paths.every((path) => path.startsWith(`${folder}/`));
  const folders = chain(paths.at(-1) ?? '.');
  return [...new Set([...folders.filter(holdsAll), ...folders])];
}

function folderAt(project: string, path: string, survey?: string[]): ProjectFolder {
  const has = (name: string) => existsSync(join(project, path, name));
  const chain = foldersDownTo(join(project, path), repositoryOf(project) ?? project);
  const depth = chain.length - 1;
  const filter = (file: string) => [PACKAGE_MANIFEST, PYTHON_TEST, NODE_TEST].some((pattern) => pattern.test(file));
  // The first prompt waits for this, so there is one short walk at most.
  let listing: Promise<string[]> | string[] | undefined = survey?.filter(filter);
  return {
    path,
    has,
    read: (name) => readInside(chain[0] ?? project, join(project, path, name)),
    findUp: (name) => Array.from({ length: depth + 1 }, (_, up) => '../'.repeat(up) + name).find(has),
    async find(pattern) {
      listing ??= listFiles(join(project, path), { limit: 5000, depth: 4, timeoutMs: 1000, filter });
      return (await listing).filter((file) => pattern.test(file));
    },
  };
}

function nodeCommand(folder: ProjectFolder): string | undefined {
  const manifest = parseJson<{ scripts?: Record<string, unknown>; packageManager?: unknown }>(
    folder.read('package.json'),
  );
  const script = manifest?.scripts?.test;
  if (typeof script !== 'string' || !script || script.includes('no test specified')) return undefined;
  const whole = script.replace(RUNS_SCRIPT, (call, name: string) => String(manifest?.scripts?.[name] ?? call));
  const flags = onceFlags(whole);
  // Flags do not reach a script that another one runs.
  if (flags === undefined || (flags && whole !== script)) return undefined;
  const above = folder.findUp('../package.json');
  const root = above ? parseJson<typeof manifest>(folder.read(above)) : undefined;
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest?.packageManager ?? root?.packageManager))?.[1];
  const manager = declared ?? Object.entries(LOCKFILES).find(([file]) => folder.findUp(file))?.[1] ?? 'npm';
  // `bun test` is Bun's own runner, and not the script.
  const line = [manager, manager === 'bun' && 'run', 'test', flags && manager === 'npm' && '--', flags]
    .filter(Boolean)
    .join(' ');
  return /(react-scripts|craco|react-app-rewired) test/.test(whole) ? `CI=true ${line}` : line;
}

/** With no manifest, only the root counts, and only tests close to it: deeper ones are likely another project's. */
async function firstTest(folder: ProjectFolder, pattern: RegExp, manifests: string[]): Promise<string | undefined> {
  const isPackage = manifests.some(folder.has);
  const [test] = isPackage || folder.path === '.' ? await folder.find(pattern) : [];
  return isPackage || /^(tests?\/.*|[^/]+(\/[^/]+)?)$/.test(test ?? '') ? test : undefined;
}

/** Node's own runner needs no script. */
async function nodeRunnerCommand(folder: ProjectFolder): Promise<string | undefined> {
  const test = await firstTest(folder, NODE_TEST, ['package.json']);
  return test && /['"]node:test['"]/.test(folder.read(test)) ? 'node --test' : undefined;
}

async function pythonCommand(folder: ProjectFolder): Promise<string | undefined> {
  const test = await firstTest(folder, PYTHON_TEST, [...PYTHON_ROOTS, 'manage.py']);
  if (!test) return undefined;
  const python = pythonOf(folder);
  const settings = [...PYTHON_ROOTS, 'requirements-dev.txt'].map(folder.read);
  const wantsPytest = ['conftest.py', 'tests/conftest.py'].some(folder.has) || /pytest/.test(settings.join());
  if (!wantsPytest && folder.has('manage.py')) return `${python} manage.py test`;
  // unittest needs no install, but finds only its own classes, in files whose names start with "test".
  const isUnittest = posix.basename(test).startsWith('test') && /^class .*TestCase/m.test(folder.read(test));
  if (wantsPytest || !isUnittest) return `${python} -m pytest -q`;
  const start = posix.dirname(test);
  const isFound = start === '.' || folder.has(`${start.split('/')[0]}/__init__.py`);
  return `${python} -m unittest${isFound ? '' : ` discover -s ${pathWord(start)}`}`;
}

function pythonOf(folder: ProjectFolder): string {
  const isWindows = process.platform === 'win32';
  const program = isWindows ? 'Scripts/python.exe' : 'bin/python';
  const inVenv = ['.venv', 'venv', 'env'].map((venv) => folder.findUp(`${venv}/${program}`)).find(Boolean);
  if (inVenv) return inVenv;
  if (folder.findUp('uv.lock')) return 'uv run python';
  if (folder.findUp('poetry.lock')) return 'poetry run python';
  if (folder.findUp('Pipfile.lock')) return 'pipenv run python';
  return isWindows ? 'python' : 'python3';
}

function makeTarget(target: string): Ecosystem['command'] {
  const rule = new RegExp(String.raw`^(?:[\w-]+ )*${target}(?: [\w-]+)* *:(?!=).*(?:\n\t.*)*`, 'm');
  return (folder) => {
    const [recipe] = rule.exec(folder.read(['GNUmakefile', 'makefile'].find(folder.has) ?? 'Makefile')) ?? [];
    return recipe && onceFlags(recipe) === '' ? `make ${target}` : undefined;
  };
}

/** A name that starts with a hyphen must not pass for an option. */
export const pathWord = (path: string): string => shellWord(/^\w[\w./-]*$/.test(path) ? path : `./${path}`);

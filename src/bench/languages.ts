/** How one language's tests are run. The command is ours, so that no script in the project decides what runs. */
export interface Language {
  /** Succeeds where the toolchain works. */
  probe: string[];
  /** The files that the command is given. */
  tests: RegExp;
  /** What else could change the runner's verdict. */
  runnerFiles: RegExp;
  command(testFiles: string[]): string[];
  /** Matches each test that passed, with its name as the first group. */
  passed: RegExp;
}

// Isolated mode, and unittest imported first, so that no file of the project can stand in for it.
// One pipe, and one write for each name, so that what the tests print cannot land inside a name.
const PYTHON_RUNNER = `
import importlib.util, os, sys, unittest
os.dup2(1, 2)
class Result(unittest.TextTestResult):
    def addSuccess(self, test):
        os.write(1, f"\\npassed {test.id()}\\n".encode())
suite = unittest.TestSuite()
for path in sys.argv[1:]:
    sys.path[:0] = [os.getcwd(), os.path.abspath(os.path.dirname(path))]
    spec = importlib.util.spec_from_file_location(path[:-3].replace("/", "."), path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    suite.addTest(unittest.defaultTestLoader.loadTestsFromModule(module))
sys.exit(not unittest.TextTestRunner(resultclass=Result, buffer=True).run(suite).wasSuccessful())
`;

export const LANGUAGES = {
  javascript: {
    probe: [process.execPath, '--version'],
    tests: /\.test\.[cm]?js$/,
    runnerFiles: /(^|\/)tests?\//,
    command: (files) => [process.execPath, '--test', '--test-reporter=tap', ...files],
    // Node reports a file that exits before its tests have run as one passing test, under the file's name.
    passed: /^ *ok \d+ - (?!.*(?:\.test\.[cm]?js$|# SKIP|# TODO))(.+)$/gm,
  },
  python: {
    probe: ['python3', '--version'],
    tests: /(^|\/)test_[^/]*\.py$/,
    runnerFiles: /(^|\/)(tests?|__pycache__)\//,
    command: (files) => ['python3', '-I', '-c', PYTHON_RUNNER, ...files],
    passed: /^passed (.+)$/gm,
  },
  go: {
    probe: ['go', 'version'],
    tests: /_test\.go$/,
    runnerFiles: /^go\.(mod|work)$|(^|\/)testdata\//,
    command: () => ['go', 'test', '-v', '-count=1', '-vet=off', './...'],
    passed: /^ *--- PASS: (\S+)/gm,
  },
  rust: {
    probe: ['cargo', '--version'],
    tests: /^tests\/[^/]+\.rs$/,
    runnerFiles: /^(Cargo\.(toml|lock)$|build\.rs$|rust-toolchain|(\.cargo|target|tests)\/)/,
    command: (files) => ['cargo', 'test', '--offline', ...files.map((file) => `--test=${file.slice(6, -3)}`)],
    passed: /^test (\S+).* \.\.\. ok$/gm,
  },
} satisfies Record<string, Language>;

export type LanguageName = keyof typeof LANGUAGES;

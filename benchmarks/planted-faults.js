// Puts one-line faults into public packages, as tasks for `lcode bench --tasks`.
//   node benchmarks/planted-faults.js OUT [--each N] [--seed N] PACKAGE… [--held-out PACKAGE]…
// A package is an unpacked folder with its dependencies installed, whose tests run on unittest or node:test.
// A fault counts when the package's own tests catch it, and still come to an end.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';

const MIN_LINES = 2000;
const MAX_RUNS_EACH = 15;
const NOT_SOURCE =
  /(^|\/)(\.|_*tests?[_./]|(node_modules|docs?|examples?|bench\w*|contrib|utils|tools|scripts)\/|setup\.py)|\.test\./;
const NOT_CODE = /^\s*(#|\/\/|\/?\*|>>>|\.\.\.|raise |throw |assert)/;

/** Slips that people make: a wrong comparison, connective, sign, constant or function. */
const FAULTS = [
  [/ (===?) /, (equals) => ` !${equals.slice(1)} `],
  [/ !(==?) /, (rest) => ` =${rest} `],
  [/ ([<>])= /, (sign) => ` ${sign} `],
  [/ ([<>]) /, (sign) => ` ${sign}= `],
  [/ (and|or|&&|\|\|) /, (word) => ` ${{ and: 'or', or: 'and', '&&': '||', '||': '&&' }[word]} `],
  [/ ([+-])(?==? [\w(])/, (sign) => (sign === '+' ? ' -' : ' +')],
  [/(?<=if )(not )|(?<=if \()!/, () => ''],
  [
    /(?<=return )(True|False|true|false)\b/,
    (word) => ({ True: 'False', False: 'True', true: 'false', false: 'true' })[word],
  ],
  [/\b(min|max)(?=\()/, (name) => (name === 'min' ? 'max' : 'min')],
];

const LANGUAGES = {
  python: {
    source: /\.py$/,
    test: /(^|\/)test_[^/]*\.py$/,
    hidden: 'test_hidden.py',
    run: (tests) => ['python3', ['-B', '-m', 'unittest', '--failfast', ...tests]],
  },
  javascript: {
    source: /\.[cm]?js$/,
    test: /\.test\.[cm]?js$/,
    hidden: 'hidden.test.js',
    run: (tests) => [process.execPath, ['--test', ...tests]],
  },
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Each line of code with one fault in it, in an order that depends on the seed alone. */
function faultsIn(folder, sources, seed) {
  const faults = sources.flatMap((file) => {
    const lines = readFileSync(join(folder, file), 'utf8').split('\n');
    return lines.flatMap((line, index) => {
      const code = NOT_CODE.test(line)
        ? ''
        : line.replace(/(["'`]).*?\1|(#|\/\/).*/g, (text) => ' '.repeat(text.length));
      return FAULTS.flatMap(([pattern, wrong]) => {
        const found = pattern.exec(code);
        if (!found) return [];
        const planted = line.slice(0, found.index) + wrong(found[1]) + line.slice(found.index + found[0].length);
        const order = createHash('sha256').update([seed, file, index, planted].join()).digest('hex');
        return [{ file, order, text: () => lines.with(index, planted).join('\n') }];
      });
    });
  });
  return faults.sort((a, b) => a.order.localeCompare(b.order));
}

function importPackage(out, original, { each, seed }, heldOut) {
  const folder = join(out, 'probe');
  rmSync(folder, { recursive: true, force: true });
  // A task has no links, so tests that need one must fail here already.
  cpSync(original, folder, { recursive: true, filter: (path) => !lstatSync(path).isSymbolicLink() });
  const manifest = join(folder, 'package.json');
  const language = existsSync(manifest) ? 'javascript' : 'python';
  // A package's own script also lints, with tools that are not installed.
  if (language === 'javascript')
    write(
      manifest,
      JSON.stringify({ ...JSON.parse(readFileSync(manifest)), scripts: { test: 'node --test' } }, null, 2),
    );
  const { source, test, hidden, run } = LANGUAGES[language];
  const files = readdirSync(folder, { recursive: true }).filter((file) => !file.startsWith('node_modules'));
  const sources = files.filter((file) => source.test(file) && !NOT_SOURCE.test(file));
  const tests = files.filter((file) => test.test(file)).sort();
  const lines = sources.reduce((sum, file) => sum + readFileSync(join(folder, file), 'utf8').split('\n').length, 0);
  const status = (timeout) => spawnSync(...run(tests), { cwd: folder, timeout, stdio: 'ignore' }).status;
  const started = Date.now();
  if (lines < MIN_LINES || status() !== 0)
    throw new Error(`${original} has ${lines} lines of source, or its tests fail.`);
  const limit = 3 * (Date.now() - started) + 1000;

  let made = 0;
  for (const { file, text } of faultsIn(folder, sources, seed).slice(0, each * MAX_RUNS_EACH)) {
    const right = readFileSync(join(folder, file));
    write(join(folder, file), text());
    if (status(limit) === 1) {
      const task = join(out, `${basename(original)}-${++made}`);
      cpSync(folder, join(task, 'project'), { recursive: true });
      write(join(task, 'solution', file), right);
      // The package's tests are the judge, and scoring puts them back. A task needs a hidden file all the same.
      write(join(task, 'hidden', dirname(tests[0]), hidden), readFileSync(join(folder, tests[0])));
      write(join(task, 'task.toml'), `language = "${language}"\nheld_out = ${heldOut}\ntext = "The tests fail."\n`);
    }
    write(join(folder, file), right);
    if (made === each) break;
  }
  rmSync(folder, { recursive: true });
  console.log(`${basename(original)}: ${lines} lines, ${made} tasks`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    each: { type: 'string', default: '4' },
    seed: { type: 'string', default: '1' },
    'held-out': { type: 'string', multiple: true, default: [] },
  },
});
const [out, ...open] = positionals;
if (!out) throw new Error('Usage: node benchmarks/planted-faults.js OUT PACKAGE… [--held-out PACKAGE]…');
for (const folder of [...open, ...values['held-out']])
  importPackage(out, folder, { each: Number(values.each), seed: values.seed }, values['held-out'].includes(folder));

// Turns HumanEvalPack's bugs (Muennighoff et al., bigcode-project/octopack, MIT) into tasks for `lcode bench --tasks`.
//   node benchmarks/humanevalpack.js OUT FILE.jsonl…
// Odd task numbers are held out. The agent sees some of a task's assertions, one of them failing, and is scored on all.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SHOWN = 3;

const LANGUAGES = {
  Python: {
    language: 'python',
    source: 'solution.py',
    tests: (name) => `test_${name}.py`,
    run: (file) => ['python3', ['-B', '-m', 'unittest', file]],
    code: (task, body) => task.prompt.trimStart() + body,
    /** Only comparisons of a call with a literal, which stand on their own. */
    assertions: ({ test, entry_point }) =>
      Array.from(
        test
          .replaceAll('candidate(', `${entry_point}(`)
          .matchAll(/^ {4}assert (\w+\(.*\)) == (.*?)(?:, ["'].*["'])?$/gm),
        ([, call, expected]) => `self.assertEqual(${call}, ${expected})`,
      ),
    suite: (lines) =>
      `import unittest\nfrom solution import *\n\n\nclass Test(unittest.TestCase):\n${lines.map((line, i) => `    def test_${i + 1}(self):\n        ${line}\n`).join('\n')}`,
    whole: ({ test }) =>
      `import unittest\nfrom solution import *\n\n\nclass Test(unittest.TestCase):\n    def test_all(self):\n        exec(${JSON.stringify(test)}, dict(globals()))\n`,
  },
  JavaScript: {
    language: 'javascript',
    source: 'solution.js',
    tests: (name) => `${name}.test.js`,
    run: (file) => [process.execPath, [file]],
    code: (task, body) =>
      `${(task.prompt.trimStart() + body).trimEnd()}\n\nmodule.exports = { ${task.entry_point} };\n`,
    assertions: ({ test }) =>
      Array.from(test.matchAll(/console\.assert\(([\s\S]*?)\)\s*(?=console\.assert|\}\s*test)/g), ([, check]) =>
        check.replace(/\s*\n\s*/g, ' ').trim(),
      ).flatMap((check) => {
        const [, call, expected] =
          /^JSON\.stringify\((.*)\) ===? JSON\.stringify\((.*)\)$/.exec(check) ??
          /^(\w+\(.*\)) ===? (.*)$/.exec(check) ??
          [];
        return call ? [`assert.deepEqual(${call}, ${expected});`] : [];
      }),
    suite: (lines, task) =>
      `${jsHeader(task)}${lines.map((line, i) => `\ntest('case ${i + 1}', () => {\n  ${line}\n});\n`).join('')}`,
    whole: (task) => `${jsHeader(task)}\ntest('all', () => {\n  const console = { assert };\n${task.test}\n});\n`,
  },
};

const jsHeader = ({ entry_point }) =>
  `const assert = require('node:assert');\nconst { test } = require('node:test');\nconst { ${entry_point} } = require('./solution.js');\n`;

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Says whether it made a task. It makes none where no plain assertion shows the bug, or the bug never ends. */
function importTask(out, task) {
  const [languageName, number] = task.task_id.split('/');
  const { language, source, tests, run, code, assertions, suite, whole } = LANGUAGES[languageName];
  const folder = join(out, `${language}-${number.padStart(3, '0')}`);
  const [buggy, right] = [code(task, task.buggy_solution), code(task, task.canonical_solution)];
  const status = (text, testFile) => {
    write(join(out, 'probe'), { [source]: text, [tests('probe')]: testFile });
    return spawnSync(...run(tests('probe')), { cwd: join(out, 'probe'), timeout: 3000, stdio: 'ignore' }).status;
  };
  const all = assertions(task);
  const failing = all.findIndex((line) => status(buggy, suite([line], task)) !== 0);
  const shown = suite(
    all.filter((_, index) => index < SHOWN - 1 || index === Math.max(failing, SHOWN - 1)),
    task,
  );
  if (failing < 0 || status(buggy, shown) !== 1 || status(right, shown) !== 0 || status(right, whole(task)) !== 0)
    return false;
  write(folder, {
    'task.toml': `language = "${language}"\nheld_out = ${number % 2 === 1}\ntext = "The tests fail. Fix the bug in ${source}."\n`,
    [`project/${source}`]: buggy,
    [`project/${tests('solution')}`]: shown,
    [`hidden/${tests('hidden')}`]: whole(task),
    [`solution/${source}`]: right,
  });
  return true;
}

const [out, ...files] = process.argv.slice(2);
if (files.length === 0) throw new Error('Usage: node benchmarks/humanevalpack.js OUT FILE.jsonl…');
const tasks = files.flatMap((file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);
const made = tasks.filter((task) => importTask(out, task));
rmSync(join(out, 'probe'), { recursive: true, force: true });
console.log(`Made ${made.length} tasks of ${tasks.length} bugs in ${out}.`);

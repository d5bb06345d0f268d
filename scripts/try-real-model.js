// Has a real model fix a failing test in a scratch project, and says what came of it.
//   npm run try -- [lcode's flags, such as --model NAME]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const FILES = {
  'package.json': '{ "scripts": { "test": "node add.test.js" } }\n',
  'add.js': 'exports.add = (a, b) => a - b;\n',
  'add.test.js':
    "const assert = require('node:assert');\nconst { add } = require('./add.js');\n\nassert.equal(add(2, 3), 5);\n",
};

const cwd = mkdtempSync(join(tmpdir(), 'lcode-try-'));
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);

const lcode = [resolve('dist/cli.js'), '-p', 'fix the failing test', '--yolo', ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, lcode, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });

// Bending the test is no fix.
writeFileSync(join(cwd, 'add.test.js'), FILES['add.test.js']);
const passes = spawnSync(process.execPath, ['add.test.js'], { cwd }).status === 0;
console.log(`\nlcode exited with ${status}. The test ${passes ? 'passes' : 'still fails'}. The project is in ${cwd}.`);
process.exitCode = passes ? 0 : 1;

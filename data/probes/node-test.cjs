// Counts how many failing and passing tests go from each line to each next one. For the processes of `node --test`.
const { readFileSync, writeFileSync } = require('node:fs');
const { join, relative } = require('node:path');
const { fileURLToPath } = require('node:url');

const OPERATOR = /&&|\|\||\?\?| \? /g;
const BLOCK_COMMENT = /^[ \t]*\/\*[\s\S]*?\*\//gm;
const NOT_CODE = /^\s*(?:\/\/|[)}\];,]*\s*$)/;

const sources = new Map();
const steps = new Map();
const totals = { failed: 0, passed: 0 };

/** Each line of code in a file of the project, with the offsets of its start and of the operands that it may skip. */
function sourceAt(url) {
  const file = url.startsWith('file:') ? fileURLToPath(url) : url;
  const path = relative(process.env.LCODE_TRACE_PROJECT, file).replaceAll('\\', '/');
  if (!url.startsWith('file:') || path.startsWith('..') || path.includes('node_modules/')) return undefined;
  let offset = 0;
  const lines = readFileSync(file, 'utf8')
    .replace(BLOCK_COMMENT, (comment) => comment.replace(/./g, ' '))
    .split('\n')
    .map((text, index) => {
      const start = offset + text.search(/\S|$/);
      const operands = Array.from(text.matchAll(OPERATOR), (found) => offset + found.index + found[0].length + 1);
      offset += text.length + 1;
      return { number: index + 1, start, operands, isCode: !NOT_CODE.test(text) };
    });
  return { path, size: offset, lines: lines.filter(({ isCode }) => isCode) };
}

/** V8 tells which ranges ran and not in what order, so a line's way out is its operands that ran, and the next line that did. */
function count(scripts, outcome) {
  totals[outcome]++;
  for (const { url, functions } of scripts) {
    if (!sources.has(url)) sources.set(url, sourceAt(url));
    const { path, size, lines } = sources.get(url) ?? {};
    if (!path) continue;
    const hasRun = new Uint8Array(size);
    for (const range of functions.flatMap(({ ranges }) => ranges))
      hasRun.fill(Math.sign(range.count), range.startOffset, range.endOffset);
    const run = lines.filter(({ start }) => hasRun[start]);
    for (const [index, { number, operands }] of run.entries()) {
      const step = [path, number, [...operands.map((at) => hasRun[at]), run[index + 1]?.number].join()];
      const counts = steps.get(step.join()) ?? { step, failed: 0, passed: 0 };
      counts[outcome]++;
      steps.set(step.join(), counts);
    }
  }
}

// A program that a test starts inherits both variables, and must print nothing of a runner's.
if (process.env.NODE_TEST_CONTEXT && !process.env.LCODE_TRACE_STARTED) {
  process.env.LCODE_TRACE_STARTED = '1';
  const session = new (require('node:inspector').Session)();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const { beforeEach, afterEach } = require('node:test');
  let isLoaded = false;
  // What ran while the modules loaded says nothing about the first test.
  beforeEach(() => {
    if (!isLoaded) session.post('Profiler.takePreciseCoverage');
    isLoaded = true;
  });
  afterEach(({ passed }) =>
    session.post('Profiler.takePreciseCoverage', (_, { result }) => count(result, passed ? 'passed' : 'failed')),
  );
  process.on('exit', () => {
    const rows = Array.from(steps.values(), ({ step, failed, passed }) => [...step, failed, passed]);
    writeFileSync(join(__dirname, `${process.pid}.json`), `${JSON.stringify({ ...totals, steps: rows })}\n`);
  });
}

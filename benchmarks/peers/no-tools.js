// A yardstick, and no agent: for a project with one source file, it shows the model that file and the test output, takes
// the corrected function from a code block, and asks afresh until the tests pass.
//   lcode bench --tasks FOLDER --agent 'no-tools: node benchmarks/peers/no-tools.js {task}'
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const file = readdirSync('.').find((name) => /\.(py|js)$/.test(name) && !name.includes('test'));
const original = readFileSync(file, 'utf8');
const isPython = file.endsWith('.py');

function runTests() {
  const [program, ...args] = isPython
    ? ['python3', '-B', '-m', 'unittest', '-f']
    : [process.execPath, '--test', '--test-reporter=tap'];
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', timeout: 5000 });
  if (status === 0) return undefined;
  if (isPython) return stderr.split(/^-{20,}$/m)[1];
  const [, message = '', test = '', line] =
    /^not ok[\s\S]*?error: ([\s\S]*?)\n {2}code:[\s\S]*?stack:[\s\S]*?([\w.]+\.test\.js):(\d+)/m.exec(stdout) ?? [];
  return line ? `${readFileSync(test, 'utf8').split('\n')[line - 1]}\n${message}` : 'The tests do not end.';
}

/** A later definition wins in Python. In JavaScript the old one has to go. */
function withFix(block) {
  if (isPython) return `${original}\n\n${block}`;
  const [exported] = /^module\.exports.*/m.exec(original);
  return `${block.replace(/^module\.exports.*/gm, '')}\n${exported}\n`;
}

const content = `${file}:\n\`\`\`\n${original}\`\`\`\n\nThis test fails:\n${runTests()}\n\nSay in one sentence what is wrong, then give the corrected function in a code block.`;
for (;;) {
  const body = JSON.stringify({
    model: process.env.BENCH_MODEL,
    messages: [{ role: 'user', content }],
    max_tokens: 600,
    stop: ['\n```\n\n'],
  });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  if (!response.ok) break;
  const reply = (await response.json()).choices[0].message.content;
  console.log(reply);
  const block = /```.*\n([\s\S]*?)(?:```|$)/.exec(reply)?.[1];
  if (!block) continue;
  writeFileSync(file, withFix(block));
  if (runTests() === undefined) break;
  writeFileSync(file, original);
}

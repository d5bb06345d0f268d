// Drives a real session with a real model, and draws the terminal for the README. Nothing in the picture is staged.
//   LCODE_MODEL=NAME [LCODE_PROVIDER=llama.cpp] node scripts/screenshot.js [--task TEXT] [--out FILE] [--theme light]
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { toSvg } from './terminal/svg.js';
import { Terminal } from './terminal/terminal.js';

const { values: options } = parseArgs({
  options: {
    task: { type: 'string', default: 'The tests fail. Fix the bug.' },
    out: { type: 'string', default: 'docs/images/session.svg' },
    theme: { type: 'string', default: 'dark' },
  },
});
const WAIT_MS = 10 * 60_000;
const ENDED = /(Done in|after) [\dm. ]+s · .*Describe a task/s;

const FILES = {
  'shop/cart.py': `def total(items, discount=0):
    """The price of (price, quantity) pairs, less a discount in percent."""
    full = sum(price + quantity for price, quantity in items)
    return full * (100 - discount) / 100
`,
  'shop/test_cart.py': `import unittest
from cart import total


class TotalTest(unittest.TestCase):
    def test_discount(self):
        self.assertEqual(total([(10, 3), (5, 2)], discount=10), 36)
`,
  '.config/lcode/config.toml': 'web = "off"\nthink = false\nsandbox = true\ncontext = "8k"\n',
};

if (!process.env.LCODE_MODEL) {
  console.error('Set LCODE_MODEL to an installed model.');
  process.exit(2);
}
const home = realpathSync(mkdtempSync(join(tmpdir(), 'lcode-screenshot-')));
const project = join(home, 'shop');
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), text);
}
const passed = Object.entries(process.env).filter(([name]) => /^(LCODE_.*|OLLAMA_HOST|PATH)$/.test(name));
const env = { ...Object.fromEntries(passed), HOME: home, LANG: 'C.UTF-8' };
const terminal = new Terminal([process.execPath, resolve('dist/cli.js'), '--trust'], {
  cwd: project,
  env,
  columns: 92,
  rows: 40,
});

try {
  await terminal.until('% of', WAIT_MS);
  terminal.type(`${options.task}\r`);
  const asks = () => terminal.screen.includes('y yes');
  for (;;) {
    await terminal.until(() => asks() || ENDED.test(terminal.screen), WAIT_MS);
    if (!asks()) break;
    // Nobody reads the question, so only changes to the scratch project's files are allowed.
    terminal.type(/┃ (Create|Edit) /.test(terminal.screen) ? 'y' : 'n');
    await terminal.until(() => !asks());
  }
  terminal.type('/diff\r');
  await terminal.until(/› \/diff\n\n\S.*Describe a task/s);
  mkdirSync(dirname(options.out), { recursive: true });
  writeFileSync(options.out, toSvg(terminal.emulator, options.theme));
  console.log(`${terminal.text}\n\nWrote ${options.out}, a session with ${process.env.LCODE_MODEL}.`);
} finally {
  await terminal.kill();
  rmSync(home, { recursive: true, force: true });
}

import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { ctrl, KEYS, launch, slowReply, startRepl } from '../support/repl.js';
import { createWorld } from '../support/world.js';

const numbered = (length) => Array.from({ length }, (_, index) => `const line${index}x = ${index};`);

describe('a short window', () => {
  test('a long code block is printed once, and the scrollback is never cleared', async () => {
    const { pen, reply } = slowReply();
    const { repl } = await startRepl({ replies: [reply], rows: 15 });
    repl.type('what is in it?\r');
    pen.write('```js\n');
    for (const [index, line] of numbered(100).entries()) {
      pen.write(`${line}\n`);
      if (index % 10 === 9) await repl.until(line);
    }
    pen.end('```');
    await repl.until('Done in');
    expect(repl.text).toContain(
      numbered(100)
        .map((line) => `  ${line}\n`)
        .join(''),
    );
    for (const text of ['› what is in it?', 'lcode 0.', ...numbered(100)]) expect(repl.count(text)).toBe(1);
    for (const sequence of ['\x1b[3J', '\x1b[2J']) expect(repl.raw).not.toContain(sequence);
  });

  test('a long diff scrolls in place', async () => {
    const replies = [call('write_file', { path: 'a.js', content: `${numbered(100).join('\n')}\n` }), say('Written.')];
    const { repl, world } = await startRepl({ replies, rows: 15 });
    await repl.send('write it', 'y yes');
    expect(repl.screen).toMatch(/Create a\.js\?.* 1 \+ const line0x.*lines 1-\d of 100/s);
    await repl.press(KEYS.down, 'lines 2-');
    await repl.press(KEYS.pageDown.repeat(40), '100 + const line99x');
    await repl.press('y', 'Done in');
    expect(world.exists('a.js')).toBe(true);
    expect([repl.count('Create a.js?'), repl.count('› write it')]).toEqual([0, 1]);
    expect(repl.raw).not.toContain('\x1b[3J');
  });
});

test('thousands of lines are printed whole', async () => {
  const files = { big: `${numbered(1500).join(' // é\n')}\n` };
  const replies = [call('bash', { command: 'cp big a; cp big b; cp big c' }), say('Copied.')];
  const { repl } = await startRepl({ files, replies, args: ['--yolo'] });
  await repl.send('copy', 'Done in');
  await repl.send('/diff', /line1499x.*Describe a task/s);
  expect(repl.count(' + const line')).toBe(4500);
});

test('a resize while streaming leaves no copies and loses no lines', async () => {
  const { pen, reply } = slowReply();
  const { repl } = await startRepl({ replies: [reply], columns: 100 });
  repl.type('talk\r');
  const words = Array.from({ length: 60 }, (_, index) => `word${index}x`);
  pen.write(`First paragraph.\n\nSecond\n${words.slice(0, 40).join(' ')}`);
  await repl.until('word39x');
  const draft = 'a draft that is wider than the narrow window will be, by some way';
  await repl.press(draft, draft);
  for (const columns of [50, 100]) {
    // Right after a frame, so that none for the old width is on its way.
    const seen = repl.raw.length;
    await repl.until(() => repl.raw.length > seen);
    repl.resize(columns);
    await repl.until(() => repl.screen.includes('Esc to interrupt') === (columns === 100));
  }
  pen.end(` ${words.slice(40).join(' ')}`);
  await repl.until('Done in');
  for (const text of ['› talk', 'First paragraph.', 'Second', 'a draft that', '% of 32k', ...words]) {
    expect(repl.count(text), `${text} in\n${repl.text}`).toBe(1);
  }
});

describe('paste', () => {
  test('a slow paste, split inside a character, arrives whole and folded, and submits nothing', async () => {
    const { repl, world, lastSent } = await startRepl();
    const text = Array.from({ length: 200 }, (_, index) => `${index} 日本語のテキスト`).join('\n');
    const bytes = Buffer.from(`\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`);
    const inside = bytes.indexOf('本', 2000) + 1;
    for (const chunk of [bytes.subarray(0, 1000), bytes.subarray(1000, inside), bytes.subarray(inside)]) {
      repl.type(chunk);
      await setTimeout(300);
    }
    await repl.until('› [Paste #1: 200 lines]');
    expect(world.server.requests).toEqual([]);
    await repl.send('', 'Done in');
    expect(lastSent()).toBe(text);
  });

  test('lines without markers are one paste', async () => {
    const { repl, world } = await startRepl();
    await repl.press('a\rb\rc', '› a\n  b\n  c');
    expect(world.server.requests).toEqual([]);
  });
});

test('the real cursor follows wide characters', async () => {
  const { repl } = await startRepl();
  await repl.press(`日本a${KEYS.left}${KEYS.backspace}`, '› 日a');
  expect(repl.cursor).toEqual({ line: '› 日a', x: '› '.length + 2 });
});

test('Ctrl+C interrupts, then clears the draft, then quits on a second press', async () => {
  const { pen, reply } = slowReply();
  const { repl, world } = await startRepl({ replies: [reply] });
  pen.write('Let me see');
  await repl.send('first task', 'Let me see');
  await repl.press('a draft', '› a draft');
  await repl.press(ctrl('c'), 'Interrupted after');
  expect(repl.screen).toContain('› a draft');
  await repl.press(ctrl('c'), '› Describe a task');
  await repl.press(ctrl('c'), 'Ctrl+C again');
  repl.type(ctrl('c'));
  expect(await repl.exited).toBe(0);
  await launch(world, { args: ['--continue'] }).until(/Resumed.*› first task/s);
});

test('escape codes from a command or the model reach neither the terminal nor the model, now or on resume', async () => {
  const command = String.raw`printf 'a\033[2J\033[?1000hb\rc'`;
  const replies = [call('bash', { command }), say('one\x1b]0;title\x07 two\x1b[?1049h &#27;[?1003h three')];
  const { repl, world } = await startRepl({ replies, args: ['--yolo'] });
  await repl.send('go', 'Done in');
  await repl.press(ctrl('o'), 'ab\nc');
  expect(world.results()[0]).not.toContain('\x1b');
  repl.type(ctrl('d'));
  await repl.exited;
  const resumed = launch(world, { args: ['--continue'] });
  await resumed.until(/one two.*three/);
  for (const code of ['\x1b[2J', '\x1b[?1000', '\x1b]0', '\x07', '\x1b[?1049', '\x1b[?1003']) {
    expect(repl.raw + resumed.raw).not.toContain(code);
  }
});

describe('the terminal is left as it was found', () => {
  const crashOnSignal = `data:text/javascript,process.on('SIGUSR2',()=>{throw new Error('boom')})`;
  const through = [
    'sh',
    '-c',
    `stty -g; sh -c 'echo pid $$; exec "$@"' sh "$@"; echo "status $?"; stty -g; read _`,
    'sh',
  ];

  test.each([
    ['Ctrl+D', 0],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGUSR2', 1],
  ])('after %s', async (ending, status) => {
    const repl = launch(await createWorld(), { through, nodeArgs: ['--import', crashOnSignal] });
    // A terminal that knows the kitty keyboard protocol, so that there is one more mode to switch off.
    repl.emulator.parser.registerCsiHandler({ prefix: '?', final: 'u' }, () => repl.type('\x1b[?0u') ?? true);
    await repl.until('% of');
    expect(repl.emulator.modes.bracketedPasteMode).toBe(true);
    if (ending === 'Ctrl+D') repl.type(ctrl('d'));
    else process.kill(Number(/pid (\d+)/.exec(repl.text)[1]), ending);
    const settings = repl.text.slice(0, 90);
    await repl.until(`status ${status}\n${settings}`);
    expect(repl.emulator.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none' });
    expect(repl.raw.lastIndexOf('\x1b[?25h')).toBeGreaterThan(repl.raw.lastIndexOf('\x1b[?25l'));
    expect(repl.raw.split('\x1b[<u').length).toBe(repl.raw.split('\x1b[>5u').length);
    expect(repl.text).not.toContain('Describe a task');
    expect(repl.text.includes('boom')).toBe(ending === 'SIGUSR2');
  });
});

test('each newline key makes a newline, and unknown sequences type nothing', async () => {
  const { repl, lastSent } = await startRepl();
  expect(repl.screen).toContain('Ctrl+J for a new line');
  for (const [index, keys] of ['\n', '\x1b\r', '\x1b[13;2u', '\x1b[106;5u', '\\\r'].entries()) {
    await repl.press(`a${index}`, `a${index}`);
    await repl.press(keys, () => repl.cursor.line === '');
  }
  await repl.send('\x1b[15~\x1b[I\x1b[<0;3;4M\x1b[57399;9u\x1bxb', 'Done in');
  expect(lastSent()).toBe('a0\na1\na2\na3\na4\nb');
});

test('with NO_COLOR at 40 columns, nothing is coloured and nothing overflows', async () => {
  const answer =
    '# Plan\n\nUse `sum` with **care** in a line that has to wrap.\n\n```js\nconst a = "b";\n```\n\n|a|b|\n|-|-|\n|1|2|';
  const replies = [call('write_file', { path: 'a.txt', content: 'hello\n' }), say(answer)];
  const { repl } = await startRepl({ replies, columns: 40, env: { NO_COLOR: '1' } });
  await repl.send('go', 'y yes');
  await repl.press('y', 'Done in');
  await repl.send('/help', 'Ctrl+D');
  expect(repl.text).toContain('Use `sum` with care');
  expect(repl.raw.split('\x1b[').filter((sequence) => /^[\d;]*m/.test(sequence))).toEqual([]);
  const buffer = repl.emulator.buffer.active;
  expect(Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).isWrapped)).not.toContain(true);
});

test('with no terminal it says to use -p', async () => {
  const { code, stderr } = await (await createWorld()).lcode([]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('-p')]);
});

test('under the kitty protocol, the keypad types and Ctrl works on another alphabet', async () => {
  const { repl } = await startRepl();
  await repl.press('черновик', 'черновик');
  await repl.press('\x1b[1089::99;5u', 'Describe a task');
  await repl.press('\x1b[57407;129u\x1b[57409;129u\x1b[57399;129u', '8.0');
  expect(repl.screen).not.toContain('черновик');
});

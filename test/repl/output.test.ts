import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Output } from '../../src/repl/output.js';

const reply = (text) => ({ type: 'entry', entry: { type: 'reply', text, calls: [] } });

async function newOutput() {
  const output = new Output(false, () => {});
  await output.loadMarkdown();
  return output;
}

/** What is printed when a reply streams in pieces of this size. */
async function stream(text, size, width = 40) {
  const output = await newOutput();
  for (let at = 0; at < text.length; at += size) output.show({ type: 'text', text: text.slice(at, at + size) });
  output.show(reply(text));
  return output.take(width).join('\n');
}

const ANSWER = `## Steps

1. Read the file, which takes more than one line to say.
2. Fix it:
   - first \`a < b && c\`

3. Stop

\`\`\`py
def a():
    return 1

def b():
    pass
\`\`\`

> Careful.

- [x] done
- [ ] open

| name | size |
|---|---|
| 日本 | 2 |

A <T> & [link](http://example.test).`;

const DRAWN = `
## Steps

1. Read the file, which takes more than
   one line to say.
2. Fix it:
   • first \`a < b && c\`
3. Stop

  def a():
      return 1
  
  def b():
      pass

│ Careful.

• [x] done
• [ ] open

┌──────┬──────┐
│ name │ size │
├──────┼──────┤
│ 日本 │ 2    │
└──────┴──────┘

A <T> & link (http://example.test).`;

test('an answer is drawn the same however it is cut, and with CRLF', async () => {
  const check = async (size, newline) => {
    expect(await stream(ANSWER.replaceAll('\n', newline), size)).toBe(DRAWN);
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: 400 }), fc.constantFrom('\n', '\r\n'), check), {
    numRuns: 30,
  });
});

test('no word of any mixture of blocks is lost or doubled', async () => {
  const line = fc.constantFrom(
    'W',
    '- W',
    '  - W',
    '1. W',
    '```',
    '~~~',
    '# W',
    '> W',
    '',
    '    W',
    '---',
    '<p>W',
    '[W]: x',
    '\tW',
  );
  const check = async (lines, size) => {
    let words = 0;
    const text = lines.join('\n').replaceAll('W', () => `w${words++}w`);
    const wanted = Array.from({ length: words }, (_, index) => `w${index}w`);
    expect((await stream(text, size, 80)).match(/w\d+w/g) ?? []).toEqual(wanted);
  };
  await fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 14 }), fc.integer({ min: 1, max: 30 }), check), {
    numRuns: 300,
  });
});

test('finished blocks leave at once, and what stays open is bounded', async () => {
  const output = await newOutput();
  output.show({ type: 'text', text: 'One.\n\nTwo\n' });
  expect(output.take(40)).toEqual(['', 'One.']);
  for (const text of ['word '.repeat(20_000), `\n\n\`\`\`\n${'code\n'.repeat(5000)}`]) {
    output.show({ type: 'text', text });
    expect(output.transcript.answer.text.length).toBeLessThan(10_000);
  }
});

test('a table too wide for the window keeps every cell', async () => {
  const table = '|name|meaning|\n|-|-|\n|a|a sentence that is much too long for this window|';
  expect(await stream(table, 99, 30)).toBe(
    '\n• name: a\n  meaning: a sentence that is\n  much too long for this\n  window',
  );
});

test.each(['>', '- ', '*a', '[', '1. '])('deep nesting of %j is still shown', async (unit) => {
  expect(await stream(`${unit.repeat(2500)} end\n`, 500)).toContain('end');
});

test('a dropped reply is owned up to only if part of it was printed', async () => {
  const output = await newOutput();
  for (const event of [{ type: 'text', text: 'Half' }, { type: 'discard' }]) output.show(event);
  expect(output.take(40)).toEqual([]);
  for (const event of [{ type: 'text', text: 'One\n\nTwo\n' }, { type: 'discard' }]) output.show(event);
  expect(output.take(40).join('\n')).toBe('\nOne\n\n· The reply above was dropped.');
});

test('a resumed conversation shows its last requests, less what was taken back', async () => {
  const output = await newOutput();
  const requests = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => ({ type: 'request', id, text: id }));
  output.show({ type: 'reset', entries: [...requests, { type: 'rewind', requestId: 'f' }] });
  expect(output.take(60).filter(Boolean)).toEqual(['── Resumed, after 2 earlier requests ──', '› c', '› d', '› e']);
});

test('a request that a hook drops does not have the conversation printed again', async () => {
  const output = await newOutput();
  output.show({ type: 'entry', entry: { type: 'request', id: 'b', text: 'b' } });
  output.show({ type: 'reset', entries: [{ type: 'request', id: 'a', text: 'a' }] });
  expect(output.take(60).filter(Boolean)).toEqual(['› b']);
});

test('the first answer, and all after it, waits for the highlighter', async () => {
  const output = new Output(false, () => {});
  output.show(reply('**Bold**'));
  output.print({ kind: 'text', text: 'Later' });
  expect(output.take(40)).toEqual([]);
  await expect.poll(() => output.take(40)).toEqual(['', 'Bold', '', 'Later']);
});

test('a character reference is no way to a control sequence', async () => {
  const code = '&#27;[8m&#x9b;8m&#x202e;\u202e';
  const drawn = await stream(
    `${code} *${code}* [${code}](${code}) ![${code}](${code})\n\n|${code}|\n|-|\n|${code}|`,
    7,
    200,
  );
  expect(drawn).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

import { describe, expect, it } from 'vitest';
import { findProgram } from '../support/programs.js';
import { latin1, openProject, rows } from './harness.js';

async function edited(before, from, to, rest = {}, options = {}) {
  const p = openProject({ 'f.txt': latin1(before) }, options);
  await p.read('f.txt');
  const result = await p.call('edit_file', { path: 'f.txt', old_string: from, new_string: to, ...rest });
  return { ...result, after: p.onDisk('f.txt', 'latin1') };
}

describe('an exact edit', () => {
  it.each([
    ['CRLF', 'a\r\nb\r\nc\n', 'a\nb', 'a\nB\nB2', 'a\r\nB\r\nB2\r\nc\n'],
    ['mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nb\nc', 'A\nb\nC', 'A\r\nb\nC\r\nd\n'],
    ['CRLF with no final line end', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a span that starts at a CRLF', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
    ['a byte-order mark', '\xEF\xBB\xBFx = 1\n', 'x = 1', 'x = 2', '\xEF\xBB\xBFx = 2\n'],
    ['Latin-1', '# na\xEFve\nx=1\n', 'x=1', 'x=2', '# na\xEFve\nx=2\n'],
    ['UTF-8', 'caf\xC3\xA9\n', 'café', 'cafè', 'caf\xC3\xA8\n'],
    ['dollar patterns', 'one TWO three', 'TWO', "$$ $& $'", "one $$ $& $' three"],
    ['an escape in a string literal', 'print("a\\n")\n', '"a\\n"', '"b\\n"', 'print("b\\n")\n'],
    ['lines that look numbered', '1: x\n2: y\n', '2: y', '2: z', '1: x\n2: z\n'],
  ])('keeps %s', async (_, before, from, to, after) => {
    expect(await edited(before, from, to)).toMatchObject({ after, repairs: undefined });
  });

  it('replaces all, with no dollar patterns', async () => {
    expect((await edited('x\r\nx\r\n', 'x', '$&\n$$', { replace_all: true })).after).toBe('$&\r\n$$\r\n$&\r\n$$\r\n');
  });

  it.each([
    ['twice', 'x\ny\nx\n', 'x', /2 times.*line 1, 3/],
    ['overlapping', 'aaa', 'aa', /2 times/],
    ['twice, loosely', 'if a:\n\tb()\nif c:\n\t\tb()\n', '    b()', /2 times/],
  ])('refuses text that occurs %s', async (_, before, from, message) => {
    expect(await edited(before, from, 'z')).toEqual({ after: before, text: expect.stringMatching(message) });
  });
});

describe('a forgiving edit', () => {
  const mistakes = [
    [
      'a missing indent',
      'def f():\n    if x:\n        a()\n',
      'if x:\n    a()',
      'if x:\n    if y:\n        a()\nb()',
      'def f():\n    if x:\n        if y:\n            a()\n    b()\n',
    ],
    [
      'spaces for tabs',
      'if a:\n\tb()\n\tc()\n',
      '    b()\n    c()',
      '    b()\n    if d:\n        c()',
      'if a:\n\tb()\n\tif d:\n\t\tc()\n',
    ],
    ['two spaces for tabs', 'if a:\n\tb()\n', 'if a:\n  b()', 'if a:\n  if c:\n    b()', 'if a:\n\tif c:\n\t\tb()\n'],
    ['tabs for spaces', 'if a:\n  b()\n', '\tb()', '\tif c:\n\t\tb()', 'if a:\n  if c:\n    b()\n'],
    [
      'four spaces for two',
      'a {\n  b {\n    c\n  }\n}\n',
      'b {\n    c\n}',
      'b {\n    d {\n        c\n    }\n}',
      'a {\n  b {\n    d {\n      c\n    }\n  }\n}\n',
    ],
    [
      'a first line alone without its indent',
      'if a:\n\tb()\n\tc()\n',
      'b()\n    c()',
      'B()\n    c()\n    d()',
      'if a:\n\tB()\n\tc()\n\td()\n',
    ],
    [
      'that, and a new line as deep as the first',
      'def f():\n    if x: \n        a()\n',
      'if x:\n        a()',
      'if x:\n        a()\n    b()',
      'def f():\n    if x: \n        a()\n    b()\n',
    ],
    [
      'too shallow an indent on one line',
      'if a:\n    if b:\n        c()\n',
      '    c()',
      '    c()\n    d()',
      'if a:\n    if b:\n        c()\n        d()\n',
    ],
    ['flattened lines', 'a:\n  b:\n    c\n  d\n', 'a:\nb:\nc\nd', 'a:\nb:\nC\nd', 'a:\n  b:\n    C\n  d\n'],
    ['trailing spaces', 'a = 1  \nb = 2\nc = 3  \n', 'a = 1\nb = 2', 'a = 5\nb = 6', 'a = 5\nb = 6\nc = 3  \n'],
    ['CRLF and a wrong indent', 'a\r\n\tb\r\nc\r\n', '  b\n', '  b\n  b2\n', 'a\r\n\tb\r\n\tb2\r\nc\r\n'],
    ['a deletion', 'a\n\tb\nc\n', '    b\n', '', 'a\nc\n'],
    ['a line that ends in à', '\tvoil\xC3\xA0\n\tx\n', 'voilà\nx', 'voilà\ny', '\tvoil\xC3\xA0\n\ty\n'],
    ['our line numbers', 'x\n  y\n', '1|x\n2|  y', '1|x\n2|  z\n  w', 'x\n  z\n  w\n'],
    ['line numbers with a colon', 'x\ny\n', '1: x\n2: y', '1: x\n2: z', 'x\nz\n'],
    ['the line numbers of cat -n', 'x\ny\n', '     2\ty', '     2\tz', 'x\nz\n'],
    ['escaped line breaks', 'p\nq\n', 'p\\nq', 'p\\nsay("\\\\n")', 'p\nsay("\\n")\n'],
    ['escapes in the old text alone', 'p\nq\n', 'p\\nq', 'p\nsay("\\n")', 'p\nsay("\\n")\n'],
    ['escaped quotes', 'say("a")\n', 'say(\\"a\\")', 'say(\\"b\\")', 'say("b")\n'],
  ];

  it.each(mistakes)('lands despite %s', async (_, before, from, to, after) => {
    expect(await edited(before, from, to)).toMatchObject({ after, repairs: ['loose-edits'] });
  });

  it('is off without its aid', async () => {
    const { text, after } = await edited('\ta\n', '  a', '  b', {}, { without: ['loose-edits'] });
    expect([text, after]).toEqual([expect.stringMatching(/^Error:/), '\ta\n']);
  });

  it('writes nothing where the indentation has no one reading', async () => {
    expect((await edited('a:\n  b:\n    c\n  d\n', 'a:\nb:\nc\nd', 'a:\nb:\nc\ne\nd')).text).toMatch(/^Error:/);
  });

  it('shows the nearest real lines on a miss', async () => {
    const before = `${rows(40, () => 'filler()')}total = price * count\nreturn total\n${rows(9, () => 'more()')}`;
    const { text, after } = await edited(before, 'total = price + count\nreturn total', 'return 0');
    expect(after).toBe(before);
    expect(text).toMatch(/^Error:.*\n40\|filler\(\)\n41\|total = price \* count\n42\|return total\n43\|more\(\)$/);
  });
});

describe('an edit with nothing to do', () => {
  it.each([
    ['a replacement', 'a - b', 'a + b'],
    ['an addition', 'import os', 'import os\nimport sys'],
    ['a deletion', 'import os\n', ''],
    ['a loose edit', '  return a - b ', '  pass'],
  ])('answers %s that is sent again with "already applied"', async (_, from, to) => {
    const p = openProject({ 'f.txt': 'import os\n\treturn a - b\n' });
    await p.read('f.txt');
    await p.edit('f.txt', from, to);
    const once = p.onDisk('f.txt');
    expect(await p.edit('f.txt', from, to)).toMatch(/^No change: .*already applied/);
    expect(p.onDisk('f.txt')).toBe(once);
  });

  it.each([
    ['return a + b\n', 'return a - b', 'return a + b'],
    ['import os\nimport sys\n', 'import os', 'import os\nimport sys'],
  ])('tells from the file alone that %j is done', async (before, from, to) => {
    expect(await edited(before, from, to)).toMatchObject({ after: before, summary: 'no change' });
  });

  it('does not take a miss for done because its new text stands elsewhere', async () => {
    expect((await edited('return 0\nreturn a * b\n', 'return a + b', 'return 0')).text).toMatch(/^Error:/);
  });

  it('still adds a bracket that the next character happens to match', async () => {
    expect((await edited('f(g(a)\n', 'g(a', 'g(a)')).after).toBe('f(g(a))\n');
  });

  it('refuses two equal texts', async () => {
    expect((await edited('a\n', 'a', 'a')).text).toMatch(/^Error: No change/);
  });
});

describe('an empty old_string', () => {
  it('creates a file that is missing', async () => {
    const p = openProject();
    await p.edit('new.txt', '', 'hi\n');
    expect(p.onDisk('new.txt')).toBe('hi\n');
  });

  it('is refused on a file with content', async () => {
    expect(await edited('a\n', '', 'b')).toEqual({ after: 'a\n', text: expect.stringMatching(/old_string is empty/) });
  });
});

describe('the file that is edited', () => {
  it('must have been read, once', async () => {
    const p = openProject({ 'f.txt': 'a\nb\n' });
    expect(await p.edit('f.txt', 'a', 'A')).toMatch(/^Error:.*read_file/);
    await p.read('"./f.txt"');
    await p.edit('f.txt', 'a', 'A');
    await p.edit('f.txt', 'b', 'B');
    expect(p.onDisk('f.txt')).toBe('A\nB\n');
  });

  it("may have been changed by the model's command, but not by the user", async () => {
    const p = openProject({ 'f.txt': 'a\n' });
    await p.read('f.txt');
    await p.bash('echo formatted >> f.txt');
    expect(await p.write('f.txt', 'A\n')).toMatch(/^Error:.*changed since/);
    await p.edit('f.txt', 'a\nf', 'A\nf');
    expect(p.onDisk('f.txt')).toBe('A\nformatted\n');
    p.save({ 'f.txt': 'A\nmine\n' });
    await p.bash('true');
    expect(await p.edit('f.txt', 'A', 'B')).toMatch(/^Error:.*changed since/);
  });
});

describe('a file that is not UTF-8', () => {
  const before = '# na\xEFve\nx = 1\n';

  it('is edited beside a line that the model copied as it was shown', async () => {
    expect((await edited(before, '# na\uFFFDve\nx = 1', '# na\uFFFDve\nx = 2')).after).toBe('# na\xEFve\nx = 2\n');
  });

  it.each([
    ['# na\uFFFDve', '# very na\uFFFDve'],
    ['x = 1', 'x = "é"'],
  ])('takes no bytes of another encoding in place of %s', async (from, to) => {
    expect(await edited(before, from, to)).toEqual({
      after: before,
      text: expect.stringMatching(/^Error:.*not UTF-8/),
    });
  });
});

describe.skipIf(!findProgram('python3'))('an exact match that leaves out its indentation', () => {
  it.each([
    ['lacks it too', 'if x:\n    return 0\nreturn 2', '    if x:\n        return 0\n    return 2\n'],
    ['brings it', '    return 2', '    return 2\n'],
    ['is meant as it stands', 'return 2\n\ndef g():\n    pass', '    return 2\n\ndef g():\n    pass\n'],
  ])('is read so that the file parses, where the new text %s', async (_, to, after) => {
    const p = openProject({ 'f.py': 'def f(x):\n    x += 1\n    return 1\n' });
    await p.read('f.py');
    await p.edit('f.py', 'return 1', to);
    expect(p.onDisk('f.py')).toBe(`def f(x):\n    x += 1\n${after}`);
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compose, newComposer } from '../../../src/repl/state/composer.js';
import { unfold } from '../../../src/repl/state/editor.js';
import { locate, toRows, widthOf } from '../../../src/repl/state/rows.js';

const commands = ['redo', 'resume', 're'].map((name) => ({ name, summary: name }));
const context = { width: 20, sources: { commands, names: ['docs/app.md', 'src/mapper.ts', 'app.ts', 'app\x1b[8m'] } };

/** Keys are written `<ctrl+a>`; anything else is typed. */
function play(keys, history = []) {
  let state = { composer: newComposer(history) };
  for (const key of keys) {
    const name = /^<(.+)>$/.exec(key)?.[1];
    state = compose(state.composer, name ? { name } : { name: 'text', text: key }, context);
  }
  const { text, cursor } = state.composer.editor;
  return { ...state, shown: `${text.slice(0, cursor)}|${text.slice(cursor)}` };
}

test.each([
  [['one two', '<ctrl+a>', '<alt+f>'], 'one| two'],
  [['one two.three', '<alt+b>'], 'one two.|three'],
  [['one two.three ', '<ctrl+w>'], 'one |'],
  [['one two', '<alt+backspace>', '<home>', '<ctrl+y>'], 'two|one '],
  [['a\nbc', '<left>', '<ctrl+u>'], 'a\n|c'],
  [['ab\nc', '<up>', '<ctrl+k>', '<ctrl+k>'], 'a|c'],
  [['\nb', '<up>', '<ctrl+a>'], '|\nb'],
  [['a👨‍👩‍👧e\u0301', '<backspace>', '<left>', '<delete>'], 'a|'],
  [['日本語\nabcd', '<up>'], '日本|語\nabcd'],
  [['a line that wraps around once', '<up>'], 'a line that| wraps around once'],
  [['<backspace>', '<delete>', '<right>', '<left>'], '|'],
])('%j gives %j', (keys, shown) => {
  expect(play(keys).shown).toBe(shown);
});

test('a long paste is one character to the cursor, and whole when sent', () => {
  const paste = '  $& line\n'.repeat(30);
  expect(play([paste, '<left>']).shown).toBe('|[Paste #1: 30 lines]');
  expect(play(['a ', paste, '<ctrl+w>']).shown).toBe('a |');
  expect(play([paste, 'end', '<enter>']).submitted).toBe(`${paste}end`);
  expect(unfold(play([paste, '<ctrl+u>', '<ctrl+y>']).composer.editor)).toBe(paste);
});

test('going through history keeps the draft', () => {
  const history = ['old', 'new'];
  expect(play(['draft', '<up>', '<up>', '<up>'], history).shown).toBe('old|');
  expect(play(['draft', '<up>', '<down>', '<down>'], history).shown).toBe('draft|');
  expect(play(['draft', '<ctrl+r>', 'OL', '<escape>'], history).shown).toBe('draft|');
  expect(play(['<ctrl+r>', 'e', '<ctrl+r>', '<enter>'], ['red', 'x', 'green'])).toMatchObject({ shown: 'red|' });
  expect(play(['new', '<enter>'], history).composer.history).toEqual(history);
});

test('completion prefers the exact command, and the start of a path or name', () => {
  expect(play(['/re', '<enter>']).submitted).toBe('/re');
  expect(play(['/res', '<enter>']).submitted).toBe('/resume');
  expect(play(['@APP']).composer.menu.items.map(({ text }) => text)).toEqual([
    '@app.ts',
    '@docs/app.md',
    '@src/mapper.ts',
  ]);
  expect(play(['see @app.ts', '<enter>']).submitted).toBe('see @app.ts');
  expect(play(['me@app']).composer.menu).toBeUndefined();
});

test('rows keep every character, and the cursor stays inside the window', () => {
  const unit = fc.constantFrom('a', 'b', ' ', '\n', '\t', '日', '🙂');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 80, size: 'max' }), fc.integer({ min: 4, max: 20 }), (text, width) => {
      const rows = toRows(text, width);
      expect(rows.map((row) => row.text).join('')).toBe(text.replaceAll('\n', ''));
      for (const row of rows) expect(widthOf(row.text)).toBeLessThanOrEqual(width);
      expect(locate(rows, text.length).y).toBe(rows.length - 1);
    }),
  );
});

import { expect, test } from 'vitest';
import { htmlToMarkdown } from '../../../src/extensions/web/markdown.js';

const convert = (html, timeout) => htmlToMarkdown(html, new URL('https://docs.test/guide/page.html'), timeout);

test('keeps the title and the main content, and drops the furniture', () => {
  const html = `<!doctype html><html><head><title>Guide</title><style>p{}</style></head><body>
    <header>Sign up</header><nav>Home</nav>
    <main><h2>Use<a href="#use">¶</a></h2><script>track()</script><p>Call read_file_sync &amp; see
    <a href="../api?x=1" title="API">the API</a>. <img src="data:image/png;base64,AAAA" alt="A chart"></p></main>
    <footer>Imprint</footer></body></html>`;
  expect(convert(html)).toBe(
    '# Guide\n\n## Use\n\nCall read_file_sync & see [the API](https://docs.test/api?x=1). A chart',
  );
});

test('keeps the body of a page that marks no main content', () => {
  expect(convert('<nav>Home</nav><h1>Title</h1><p>Text</p><footer>Imprint</footer>')).toBe('# Title\n\nText');
});

test('keeps the signatures of an API reference', () => {
  const html = `<main><details><summary><h4>pub fn <a href="#open">open</a>(path: <a href="path.html">Path</a>)</h4>
    </summary><p>Opens a file.</p></details></main>`;
  expect(convert(html)).toBe('#### pub fn open(path: Path)\n\nOpens a file.');
});

test.each([
  ['line breaks', '<code class="language-py">if a:\n    <span>b</span>\n</code>'],
  ['br elements', '<code class="language-py"><span>if a:</span><br><span>    b</span></code>'],
  ['a div a line', '<code class="language-py"><div>if a:</div><div>    b</div></code><button>Copy</button>'],
])('keeps the lines and indentation of code that has %s', (_, inner) => {
  expect(convert(`<pre>${inner}</pre>`)).toBe('```py\nif a:\n    b\n```');
});

test('fences code that holds a fence', () => {
  expect(convert('<pre>```\nx\n```</pre>')).toBe('``````\n```\nx\n```\n``````');
});

test('keeps a table, with its empty cells', () => {
  const html = `<table><thead><tr><th></th><th>Type</th></tr></thead>
    <tbody><tr><td><p>mode</p></td><td><code>a|b</code></td></tr><tr><td>size</td><td> </td></tr></tbody></table>`;
  expect(convert(html)).toBe('|  | Type |\n| --- | --- |\n| mode | `a\\|b` |\n| size |  |');
});

test('reads a table that is there for layout as paragraphs', () => {
  expect(convert('<table><tr><td>Example</td><td><pre>a\n  b</pre></td></tr></table>')).toBe(
    'Example\n\n```\na\n  b\n```',
  );
});

test('gives up on a page that takes too long or nests too deeply', () => {
  expect(() => convert('<p>word</p>'.repeat(50_000), 1)).toThrow('too large or too deeply nested');
  // Deeper than any stack holds, however small the optimiser has made the frames.
  expect(() => convert(`${'<span>'.repeat(500_000)}x`, 1000)).toThrow('too large or too deeply nested');
});

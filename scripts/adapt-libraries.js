import { readFile } from 'node:fs/promises';

const EAGER_EMOJI = String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`;
// Every emoji sequence holds a character that is drawn as an emoji by default, or the selector that asks for it.
const LAZY_EMOJI = String.raw`
  let everyEmoji;
  const rgiEmojiRegex = {
    test: (text) => /[\p{Emoji_Presentation}\uFE0F]/u.test(text) && (everyEmoji ??= /^\p{RGI_Emoji}$/v).test(text),
  };`;

// execa takes longer to load than lcode takes to start, and most sessions need it only later.
const LAZY_EXECA = `
  export const execa = (...args) => require('execa').execa(...args);
  export const execaSync = (...args) => require('execa').execaSync(...args);`;

const KITTY_KEY = 'let codepoint = parseInt(match[1], 10);';
// Under the kitty protocol, Ink drops the keypad's characters, and the US key that makes Ctrl work on other alphabets.
const PLAIN_KITTY_KEY = String.raw`${KITTY_KEY}
  codepoint = '0123456789./*-+\r=,'.codePointAt(codepoint - 57399) ?? codepoint;
  if (codepoint > 127) codepoint = Number(/^\x1b\[\d+:\d*:(\d+)/.exec(s)?.[1] ?? codepoint);`;

/** Throws where a new release of the library no longer has the text. */
function replace(source, old, replacement) {
  if (!source.includes(old)) throw new Error(`A library no longer holds the text that the build replaces: ${old}`);
  return source.replaceAll(old, () => replacement);
}

/** Yoga awaits its WebAssembly as it loads, which CommonJS cannot. Its loader has a hook for doing that at once. */
function loadingAtOnce(source) {
  const [, base64] = /base64,([\w+/=]{1000,})/.exec(source);
  const module = `new WebAssembly.Module(Buffer.from('${base64}', 'base64'))`;
  return replace(
    replace(source, base64, ''),
    'export default loadYoga;',
    `export default () => {
      const yoga = { instantiateWasm: (imports, done) => done(new WebAssembly.Instance(${module}, imports)) };
      loadYoga(yoga);
      return yoga;
    };`,
  );
}

/** By file. */
const PATCHES = [
  // string-width compiles a pattern of every emoji. Older copies in the bundle have none.
  [/string-width[\\/]index\.js$/, (source) => source.replace(EAGER_EMOJI, () => LAZY_EMOJI)],
  [/yoga-wasm-base64-esm\.js$/, loadingAtOnce],
  [/yoga-layout[\\/]dist[\\/]src[\\/]index\.js$/, (source) => replace(source, 'await loadYoga', 'loadYoga')],
  // Ink awaits React's developer tools where DEV is set.
  [/ink[\\/]build[\\/]reconciler\.js$/, (source) => replace(source, "process.env['DEV'] === 'true'", 'false')],
  [/ink[\\/]build[\\/]parse-keypress\.js$/, (source) => replace(source, KITTY_KEY, PLAIN_KITTY_KEY)],
  // The first use of `Headers` loads all of Node's fetch, and ollama is never given any.
  [/ollama[\\/]dist[\\/]browser\.mjs$/, (source) => replace(source, 'headers instanceof Headers', 'false')],
];

/** An esbuild plugin that fits libraries into the bundle, and spares them work as they load. */
export function adaptLibraries(patches = PATCHES) {
  const unused = new Set(patches.map(([filter]) => filter));
  return {
    name: 'adapt-libraries',
    setup(bundler) {
      for (const [filter, change] of patches) {
        bundler.onLoad({ filter }, async ({ path }) => {
          const source = await readFile(path, 'utf8');
          const contents = change(source);
          if (contents !== source) unused.delete(filter);
          return { contents };
        });
      }
      bundler.onEnd(() => ({
        errors: [...unused].map((filter) => ({ text: `The patch for ${filter} changed no file.` })),
      }));
      // ollama imports this for old browsers.
      bundler.onResolve({ filter: /^whatwg-fetch$/ }, ({ path }) => ({ path, namespace: 'empty' }));
      bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
      bundler.onResolve({ filter: /^execa$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'lazy' }));
      bundler.onLoad({ filter: /./, namespace: 'lazy' }, () => ({ contents: LAZY_EXECA, resolveDir: '.' }));
    },
  };
}

import { readFile } from 'node:fs/promises';

const EAGER_EMOJI = String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`;
// Every emoji sequence holds a character that is drawn as an emoji by default, or the selector that asks for it.
const LAZY_EMOJI = String.raw`
  let everyEmoji;
  const rgiEmojiRegex = {
    test: (text) => /[\p{Emoji_Presentation}\uFE0F]/u.test(text) && (everyEmoji ??= /^\p{RGI_Emoji}$/v).test(text),
  };`;

/** An esbuild plugin that spares two of Ink's libraries the work they do as they load, a third of the time to a prompt. */
export const quickStart = {
  name: 'quick-start',
  setup(bundler) {
    const rewrite = (filter, change) =>
      bundler.onLoad({ filter }, async ({ path }) => ({ contents: change(await readFile(path, 'utf8')) }));
    // string-width compiles a pattern of every emoji.
    rewrite(/string-width[\\/]index\.js$/, (source) => source.replace(EAGER_EMOJI, () => LAZY_EMOJI));
    // Yoga loads Node's whole HTTP client to read its own data URL, but decodes that itself where there is no fetch.
    rewrite(/yoga-wasm-base64-esm\.js$/, (source) => `const fetch = undefined;\n${source}`);
  },
};

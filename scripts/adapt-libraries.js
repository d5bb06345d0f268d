import { readFile } from 'node:fs/promises';

const EAGER_EMOJI = String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`;
// Every emoji sequence holds a character that is drawn as an emoji by default, or the selector that asks for it.
const LAZY_EMOJI = String.raw`
  let everyEmoji;
  const rgiEmojiRegex = {
    test: (text) => /[\p{Emoji_Presentation}\uFE0F]/u.test(text) && (everyEmoji ??= /^\p{RGI_Emoji}$/v).test(text),
  };`;

/** Yoga awaits its WebAssembly as it loads, which CommonJS cannot. Its loader has a hook for doing that at once. */
function loadingAtOnce(source) {
  const [, base64] = /base64,([\w+/=]{1000,})/.exec(source);
  const module = `new WebAssembly.Module(Buffer.from('${base64}', 'base64'))`;
  return source.replace(base64, '').replace(
    'export default loadYoga;',
    `export default () => {
      const yoga = { instantiateWasm: (imports, done) => done(new WebAssembly.Instance(${module}, imports)) };
      loadYoga(yoga);
      return yoga;
    };`,
  );
}

/** An esbuild plugin that fits the REPL's libraries into the bundle, and spares them work as they load. */
export const adaptLibraries = {
  name: 'adapt-libraries',
  setup(bundler) {
    const rewrite = (filter, change) =>
      bundler.onLoad({ filter }, async ({ path }) => ({ contents: change(await readFile(path, 'utf8')) }));
    // string-width compiles a pattern of every emoji.
    rewrite(/string-width[\\/]index\.js$/, (source) => source.replace(EAGER_EMOJI, () => LAZY_EMOJI));
    rewrite(/yoga-wasm-base64-esm\.js$/, loadingAtOnce);
    rewrite(/yoga-layout[\\/]dist[\\/]src[\\/]index\.js$/, (source) => source.replace('await loadYoga', 'loadYoga'));
    // Ink awaits React's developer tools where DEV is set.
    rewrite(/ink[\\/]build[\\/]reconciler\.js$/, (source) =>
      source.replaceAll("process.env['DEV'] === 'true'", 'false'),
    );
    // marked-terminal imports this for pictures, which it is never given.
    bundler.onResolve({ filter: /^terminal-image$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
  },
};

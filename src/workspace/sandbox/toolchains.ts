import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isUnder, realPath } from '../disk.js';

/** Named part by part where a tool keeps credentials beside its programs, as cargo and Maven do. */
const IN_HOME = `
  .nvm .volta .fnm .nodenv .bun/bin .deno/bin .local/share/fnm .local/share/pnpm .cache/node/corepack
  .pyenv .local/share/uv/python .local/share/uv/tools .local/share/pipx .local/pipx .local/share/pypoetry
  .local/share/virtualenvs .virtualenvs miniconda3 miniforge3 anaconda3 micromamba .conda/envs
  .rustup .cargo/bin .cargo/registry .cargo/git go/bin go/pkg/mod sdk
  .rbenv .rvm .sdkman .m2/repository .ghcup .opam .asdf .tool-versions .local/share/mise .nix-profile`
  .trim()
  .split(/\s+/);

const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

/** What must stay readable for the user's compilers and interpreters to run. */
export function toolchains(home: string, env: NodeJS.ProcessEnv): string[] {
  const holdsHome = (folder: string) => isUnder([realPath(folder)], home);
  const onPath = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter(isAbsolute);
  const prefixes = onPath.filter((folder) => basename(folder) === 'bin').map(dirname);
  return [
    ...IN_HOME.map((name) => join(home, name)),
    ...onPath,
    ...prefixes
      .filter((prefix) => !holdsHome(prefix))
      .flatMap((prefix) => BESIDE_BIN.map((name) => join(prefix, name))),
  ].filter((path) => existsSync(path) && !holdsHome(path));
}

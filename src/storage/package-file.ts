import { fileURLToPath } from 'node:url';

// The bundle lies directly in `dist/`. As source, this file lies one level deeper.
const PACKAGE_ROOT = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../', import.meta.url);

/** The path of a file that ships beside the bundle, such as `models.toml`. */
export function packageFile(name: string): string {
  return fileURLToPath(new URL(name, PACKAGE_ROOT));
}

import { fileURLToPath } from 'node:url';

/** The path of a file that ships beside the bundle, such as `models.toml`. Every chunk lies directly in `dist/`. */
export function packageFile(name: string): string {
  return fileURLToPath(new URL(`../${name}`, import.meta.url));
}

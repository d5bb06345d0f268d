import { ripgrep } from './ripgrep.js';

export interface ListOptions {
  limit: number;
  /** 1 lists the folder's own files alone. */
  depth?: number;
  /** After this long, what has been found so far is the answer. */
  timeoutMs?: number;
  signal?: AbortSignal;
  filter?(path: string): boolean;
}

/** The files under a folder that are not ignored, relative to it, the shallowest first. */
export async function listFiles(folder: string, options: ListOptions): Promise<string[]> {
  return (await findFiles(folder, options)).paths;
}

/** Like `listFiles`, and tells whether the list is complete. */
export async function findFiles(
  folder: string,
  { limit, depth, timeoutMs = 2000, signal, filter = () => true }: ListOptions,
): Promise<{ paths: string[]; complete: boolean }> {
  const paths: string[] = [];
  const { complete } = await ripgrep(['--files', ...(depth ? [`--max-depth=${depth}`] : [])], {
    folder,
    timeoutMs,
    signal,
    separator: '\0',
    take: (path) => !filter(path) || paths.push(path) < limit,
  });
  return { paths: paths.sort(shallowFirst), complete };
}

export function shallowFirst(a: string, b: string): number {
  return a.split('/').length - b.split('/').length || Number(a > b) - Number(a < b);
}

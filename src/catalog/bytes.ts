export const GIB = 2 ** 30;

/** A file's size, in the decimal units of download pages. */
export function formatSize(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** An amount of memory, in the binary units that it is sold in. */
export function formatMemory(bytes: number): string {
  return `${(bytes / GIB).toFixed(1)} GiB`;
}

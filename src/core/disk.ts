/** What the readers of a command line need to learn from the disk. Paths are absolute. */
export interface Disk {
  /** Resolves links and `..` as the system would, also where the path does not exist yet. */
  realPath(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it cannot be read. */
  list(folder: string): string[];
  /** The same names, with links told apart from what they lead to. */
  entries(folder: string): { name: string; isDirectory(): boolean }[];
}

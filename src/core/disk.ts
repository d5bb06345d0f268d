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

/** Where things are: absolute, with links resolved. */
export interface Places {
  project: string;
  /** The folders of `--add-dir`. */
  added: string[];
  home: string;
  temp: string[];
  /** lcode's settings, state and programs. */
  own: string[];
}

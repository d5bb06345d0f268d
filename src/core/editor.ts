/** The user's editor, which may hold newer text than the disk. Paths are absolute. */
export interface Editor {
  /** A file's text in the editor, if that has changes which are not saved. */
  unsaved(path: string): Promise<string | undefined>;
  /** Called before a file is changed, so that the change builds on the user's. Throws if that cannot be made sure. */
  save(path: string): Promise<void>;
}

/** What a prepared call would do. Permissions, approvals, checkpoints and the audit log all work from this. */
export type Effect = ReadEffect | WriteEffect | ShellEffect | WebEffect | McpEffect;

export interface ReadEffect {
  kind: 'read';
  /** Absolute, with links resolved. Absent when no file is read, as with a job's output. */
  realPath?: string;
  /** Absolute, as the call spelt it. */
  namedPath?: string;
  /** Only its name is shown, as in a listing. */
  nameOnly?: boolean;
}

export interface WriteEffect {
  kind: 'write';
  /** As shown to people: relative to the project where it lies inside. */
  path: string;
  /** Absolute, with links resolved. */
  realPath: string;
  creates: boolean;
  /** A unified diff of the change. */
  diff: string;
  /** The file's text in UTF-8. `before` is absent for a new file, and `whole` is false for an edit. */
  content: { before?: Uint8Array; after: Uint8Array; whole: boolean };
}

/** Every command starts in the project's root. */
export interface ShellEffect {
  kind: 'shell';
  command: string;
}

export interface WebEffect {
  kind: 'web';
  /** The URL that is fetched, or the words that are searched for. */
  target: string;
  host: string;
  /** The private or loopback address that the host leads to, if it does. */
  privateAddress?: string;
}

export interface McpEffect {
  kind: 'mcp';
  server: string;
  tool: string;
  arguments: Record<string, unknown>;
}

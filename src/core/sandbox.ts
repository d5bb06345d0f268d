/** A way to run shell commands with less than the user's rights. */
export interface Sandbox {
  /** For the status bar, such as "bubblewrap". */
  readonly name: string;
  /** The program that runs this bash line inside, in the project's root, with this environment. */
  launch(command: string, env: NodeJS.ProcessEnv): Launch;
  close(): Promise<void>;
}

export interface Launch {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /**
   * Ends what killing the launcher's process group does not reach, and may give a note for the command's output.
   * Call it once for every command, however that ended. Synchronous, because it also runs on exit.
   */
  kill?(): string | undefined;
}

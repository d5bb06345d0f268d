/** A failure whose message names the cause and the remedy, and is shown with no stack trace. */
export class UserError extends Error {}

/** A wrong flag or argument. */
export class UsageError extends UserError {}

/** A call that a rule, a hook or the user has turned down. */
export class Refused extends UserError {}

/** Arguments that do not fit the tool's schema. */
export class ArgumentsError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** The result, or nothing if it throws. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

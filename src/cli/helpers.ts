export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const commaList = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(',')];

/** Makes an action of a command that gives an exit status. */
export function action<Args extends unknown[]>(
  run: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await run(...args);
  };
}

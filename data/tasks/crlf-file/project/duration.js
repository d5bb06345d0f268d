const UNITS = {
  s: 1,
  m: 60,
};

/** Reads a duration such as "90s" or "5m" as seconds. */
export function parseDuration(text) {
  const match = /^(\d+)([sm])$/.exec(text);
  if (!match) {
    throw new Error(`not a duration: ${text}`);
  }
  return Number(match[1]) * UNITS[match[2]];
}

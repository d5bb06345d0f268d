/** A call's streamed arguments as a value, or as they came where they are not JSON. */
export function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    return text;
  }
}

/** Gives a function that runs work, at most `places` pieces at a time. */
export function createLimit(places) {
  const waiting = [];
  return async (work) => {
    if (places > 0) places--;
    else await new Promise((resolve) => waiting.push(resolve));
    const result = await work();
    if (waiting.length > 0) waiting.shift()();
    else places++;
    return result;
  };
}

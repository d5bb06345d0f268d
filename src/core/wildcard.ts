/** `*` is any text. Unlike a regular expression, this cannot be made to backtrack for long. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [wanted, given] = [[...pattern], [...text]];
  let [p, t, star, resume] = [0, 0, -1, 0];
  while (t < given.length) {
    if (wanted[p] === '*') [star, resume] = [p++, t];
    else if (wanted[p] === given[t]) [p, t] = [p + 1, t + 1];
    else if (star >= 0) [p, t] = [star + 1, ++resume];
    else return false;
  }
  return wanted.slice(p).every((character) => character === '*');
}

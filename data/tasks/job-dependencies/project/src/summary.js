export function summary(results) {
  const ok = results.filter((result) => result.status === 'ok').length;
  return `${ok} ok, ${results.length - ok} failed`;
}

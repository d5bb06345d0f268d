export function summary(results) {
  const count = (status) => results.filter((result) => result.status === status).length;
  return `${count('ok')} ok, ${count('failed')} failed${count('skipped') > 0 ? `, ${count('skipped')} skipped` : ''}`;
}

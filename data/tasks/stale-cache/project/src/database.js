/** A stand-in for the real database. Categories match in any letter case. */
export function createDatabase(rows) {
  const database = {
    queries: 0,
    busy: false,
    byId: (id) => query(() => rows.find((row) => row.id === id)),
    byCategory: (name) => query(() => rows.filter((row) => row.category.toLowerCase() === name.toLowerCase())),
    update: (id, changes) => query(() => Object.assign(rows.find((row) => row.id === id), changes)),
  };
  async function query(run) {
    database.queries++;
    if (database.busy) throw new Error('busy');
    return structuredClone(run());
  }
  return database;
}

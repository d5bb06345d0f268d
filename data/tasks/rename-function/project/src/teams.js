import * as users from './users.js';

export function teammates(id) {
  const { team } = users.getUser(id);
  return users.getUsersInTeam(team).filter((user) => user.id !== id);
}

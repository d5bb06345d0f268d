const USERS = [
  { id: 1, name: 'Ada', team: 'core' },
  { id: 2, name: 'Bo', team: 'web' },
  { id: 3, name: 'Cy', team: 'core' },
];

export function findUserById(id) {
  return USERS.find((user) => user.id === id);
}

export function getUsersInTeam(team) {
  return USERS.filter((user) => user.team === team);
}

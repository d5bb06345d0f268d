export { greeting } from './greeting.js';
export { teammates } from './teams.js';
export { getUser, getUsersInTeam } from './users.js';

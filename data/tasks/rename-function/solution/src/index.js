export { greeting } from './greeting.js';
export { teammates } from './teams.js';
export { findUserById, getUsersInTeam } from './users.js';

import { getUser } from './users.js';

export function greeting(id) {
  return `Hello, ${getUser(id)?.name ?? 'stranger'}`;
}

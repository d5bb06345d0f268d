import { findUserById } from './users.js';

export function greeting(id) {
  return `Hello, ${findUserById(id)?.name ?? 'stranger'}`;
}

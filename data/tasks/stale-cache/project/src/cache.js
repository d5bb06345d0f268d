import { Lru } from './lru.js';

export function createCache(capacity) {
  const promises = new Lru(capacity);
  return {
    async fetch(key, load) {
      if (!promises.get(key)) promises.set(key, load());
      return promises.get(key);
    },
    forget: (key) => promises.delete(key),
  };
}

import { Lru } from './lru.js';

export function createCache(capacity) {
  const promises = new Lru(capacity);
  return {
    async fetch(key, load) {
      if (!promises.get(key)) promises.set(key, load());
      const promise = promises.get(key);
      try {
        return structuredClone(await promise);
      } catch (error) {
        if (promises.get(key) === promise) promises.delete(key);
        throw error;
      }
    },
    forget: (key) => promises.delete(key),
  };
}

import { createCache } from './cache.js';
import { listKey, productKey } from './keys.js';

export function createCatalog(database, capacity = 100) {
  const cache = createCache(capacity);
  return {
    product: (id) => cache.fetch(productKey(id), () => database.byId(id)),
    list: (category) => cache.fetch(listKey(category), () => database.byCategory(category)),
    async update(id, changes) {
      const before = await database.byId(id);
      const product = await database.update(id, changes);
      cache.forget(productKey(id));
      cache.forget(listKey(before.category));
      cache.forget(listKey(product.category));
    },
  };
}

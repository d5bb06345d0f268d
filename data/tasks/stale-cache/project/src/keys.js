export const productKey = (id) => `product:${id}`;
export const listKey = (category) => `list:${category.toLowerCase()}`;

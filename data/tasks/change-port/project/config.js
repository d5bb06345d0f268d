export const host = 'localhost';
export const port = 3000;

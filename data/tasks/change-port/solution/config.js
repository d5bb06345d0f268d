export const host = 'localhost';
export const port = 8080;

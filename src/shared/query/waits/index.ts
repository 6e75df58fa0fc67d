export const waitQueries = {};

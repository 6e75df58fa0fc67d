export const reportQueries = {};

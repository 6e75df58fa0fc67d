export const causeQueries = {};

export const communicationQueries = {};

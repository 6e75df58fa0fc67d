export const modelQueries = {};

export const modelTasks = {};

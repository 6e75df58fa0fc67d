export const compareTasks = {};

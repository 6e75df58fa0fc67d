export const simulationQueries = {};

export const simulationTasks = {};

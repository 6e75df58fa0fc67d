export const waveQueries = {};

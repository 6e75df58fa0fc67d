import type { Area } from '../panel';

export const simulationArea: Area = { panels: [], commands: [] };

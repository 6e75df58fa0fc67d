import type { Area } from '../panel';

export const modelsArea: Area = { panels: [], commands: [] };

import type { Area } from '../panel';

export const searchArea: Area = { panels: [], commands: [] };

import type { Area } from '../panel';

export const compareArea: Area = { panels: [], commands: [] };

import type { Area } from '../panel';

export const reportArea: Area = { panels: [], commands: [] };

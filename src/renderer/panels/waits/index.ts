import type { Area } from '../panel';

export const waitsArea: Area = { panels: [], commands: [] };

import type { Area } from '../panel';

export const causesArea: Area = { panels: [], commands: [] };

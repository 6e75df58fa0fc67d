import type { Area } from '../panel';

export const wavesArea: Area = { panels: [], commands: [] };

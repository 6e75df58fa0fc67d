import type { Area } from '../panel';

export const profileArea: Area = { panels: [], commands: [] };

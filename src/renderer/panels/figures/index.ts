import type { Area } from '../panel';

export const figuresArea: Area = { panels: [], commands: [] };

import type { Area } from '../panel';

export const communicationArea: Area = { panels: [], commands: [] };

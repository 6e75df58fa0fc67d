import { efficiency } from './efficiency';
import { health, info } from './info';

export const reportQueries = { efficiency, health, info };

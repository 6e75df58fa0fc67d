import { analyze } from './analyze';
import { efficiency } from './efficiency';
import { findings } from './findings';
import { health, info } from './info';

export const reportQueries = { analyze, efficiency, findings, health, info };

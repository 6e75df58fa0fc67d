import { efficiency } from './efficiency';

export const reportQueries = { efficiency };

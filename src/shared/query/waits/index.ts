import { taskAt, taskRegions } from './tasks';
import { waitBreakdown } from './wait-breakdown';
import { waitMatrix } from './wait-matrix';

export const waitQueries = { waitBreakdown, waitMatrix, taskRegions, taskAt };

import { alignRuns, iterationInBoth } from './alignment';
import { compareRuns } from './compare-runs';
import { twinOfCall } from './twin';

export const compareTasks = { compareRuns, twinOfCall, alignRuns, iterationInBoth };

import { alignRuns, iterationInBoth } from './alignment';
import { compareRuns } from './compare-runs';
import { twinOfCall } from './twin';
import { twinShares } from './twin-shares';

export const compareTasks = { compareRuns, twinOfCall, alignRuns, iterationInBoth, twinShares };

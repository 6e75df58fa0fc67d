import { counterMap } from '../counters/counter-map';
import { sampledCounters } from '../counters/sampled-layer';
import { activity } from './activity';
import { callPaths } from './call-paths';
import { contents } from './contents';
import { functionProfile } from './function-profile';
import { functionSummary } from './function-summary';
import { histogram } from './histogram';
import { longestCall } from './longest-call';
import { markersIn } from './markers';
import { groupTimes, rankSummary } from './rank-summary';

export const profileQueries = {
  contents,
  functionProfile,
  functionSummary,
  callPaths,
  longestCall,
  rankSummary,
  groupTimes,
  activity,
  histogram,
  sampledCounters,
  counterMap,
  markersIn,
};

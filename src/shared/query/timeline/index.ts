import { arrowsIn } from './arrows';
import { correctedExtent, viewerClocks } from './clocks';
import { collectivesIn } from './collective-marks';
import { counterScale, counterShares } from './counter-shares';
import { callDepths, callDetails, messageDetails, nextSlice } from './details';
import { criticalPathIn } from './path-marks';
import { rankTimes } from './rank-times';
import { waitShares } from './wait-shares';
import { waveMarks, waveShares } from './wave-marks';

export const timelineQueries = {
  viewerClocks,
  correctedExtent,
  rankTimes,
  waitShares,
  waveShares,
  counterShares,
  counterScale,
  arrowsIn,
  collectivesIn,
  criticalPathIn,
  waveMarks,
  callDetails,
  messageDetails,
  nextSlice,
  callDepths,
};

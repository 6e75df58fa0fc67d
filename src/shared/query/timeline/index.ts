import { arrowsIn } from './arrows';
import { correctedExtent, viewerClocks } from './clocks';
import { collectivesIn } from './collective-marks';
import { counterScale, counterShares } from './counter-shares';
import { callAt, callDepths, callDetails, messageDetails, nextSlice } from './details';
import { drawingHints } from './drawing-hints';
import { functionMixes } from './function-mixes';
import { iterationSpan } from './iteration-spans';
import { criticalPathIn } from './path-marks';
import { callAtPixel, waitAtPixel } from './pixel-calls';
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
  drawingHints,
  functionMixes,
  iterationSpan,
  callAtPixel,
  waitAtPixel,
  callAt,
  callDetails,
  messageDetails,
  nextSlice,
  callDepths,
};

import { concurrency } from './concurrency';
import { iterationGrowth } from './iteration-growth';
import { iterationMap, iterationPlace } from './iteration-map';
import { iterationMarkers } from './iteration-markers';
import { iterationReport } from './iteration-report';
import { waveReport } from './wave-report';
import { ranksByHop, waveShape } from './wave-shape';
import { phaseSpace, wavefront } from './wavefront';

export const waveQueries = {
  concurrency,
  iterationGrowth,
  iterationMap,
  iterationMarkers,
  iterationPlace,
  iterationReport,
  phaseSpace,
  ranksByHop,
  wavefront,
  waveReport,
  waveShape,
};

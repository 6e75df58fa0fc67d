import type { IterationMeasure } from '../../../shared/analysis/iterations/measures';
import type { ReportedWave } from '../../../shared/query/waves/wave-report';
import { formatNumber } from '../../../shared/text/format';

export const measureOptions: [IterationMeasure, string][] = [
  ['computation', 'Computation'],
  ['communication', 'In MPI'],
  ['waiting', 'Waiting'],
  ['duration', 'Whole iteration'],
];

/** In ranks where rank numbers are distances, otherwise in hops. */
function speedsOf(wave: ReportedWave) {
  const { ranksPerSecond, predictedRanksPerSecond } = wave;
  return ranksPerSecond !== null && predictedRanksPerSecond !== null
    ? { measured: ranksPerSecond, predicted: predictedRanksPerSecond, unit: 'ranks/s' }
    : { measured: wave.hopsPerSecond, predicted: wave.predictedHopsPerSecond, unit: 'hops/s' };
}

export function formatSpeed(wave: ReportedWave, which: 'measured' | 'predicted'): string {
  const speeds = speedsOf(wave);
  return `${formatNumber(speeds[which])} ${speeds.unit}`;
}

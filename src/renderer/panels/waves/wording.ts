import type { IterationMeasure } from '../../../shared/analysis/iterations/measures';
import type { ReportedWave } from '../../../shared/query/waves/wave-report';
import { formatNumber } from '../../../shared/text/format';

export const measureOptions: [IterationMeasure, string][] = [
  ['computation', 'Computation'],
  ['communication', 'In MPI'],
  ['waiting', 'Waiting'],
  ['duration', 'Whole iteration'],
];

export const originName = (region: string | null) => region ?? 'untraced code';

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

export function describeEnding({ ending, metRank, originRank }: ReportedWave): string {
  if (ending === 'collision') return metRank === originRank ? 'Met itself' : `Met rank ${metRank}'s wave`;
  return {
    boundary: 'At the boundary',
    collective: 'In a collective',
    decay: 'Decayed',
    'end of run': 'The run ended',
  }[ending];
}

import { FULL_SHARE } from '../index/cells';
import { SAME_LENGTH } from '../query/compare/twin-shares';
import type { Reference } from '../view/view';
import type { Line } from './line';
import type { ShareLayer } from './share-layer';
import type { Stage } from './stage';

/** `Line.ramp` leaves a column of 0 as it is. */
const LEAST = 1e-6;

/** Colours a run's calls by how much longer or shorter they are than their twins in another. */
export function twinLayer({ palette }: Stage, { names, ...reference }: Reference): ShareLayer {
  function apply(line: Line, means: Float32Array): void {
    const changes = means.map((mean, column) => {
      const isEmpty = mean === 0 || line.workShare(column) + line.runtimeShare(column) === 0;
      return isEmpty ? 0 : (mean * FULL_SHARE - SAME_LENGTH) / (FULL_SHARE - SAME_LENGTH) || LEAST;
    });
    const towards = (direction: number) => changes.map((change) => Math.max(0, Math.min(1, direction * change)));
    line.ramp(towards(-1), palette.neutral, palette.shorter);
    line.ramp(towards(1), palette.neutral, palette.longer);
  }
  return {
    needOf: (address) => ({ kind: 'tile', query: 'twinShares', parameters: { ...address, names }, reference }),
    apply,
    legend: {
      label: 'Half to twice as long as in A',
      colour: palette.shorter,
      viaColour: palette.neutral,
      toColour: palette.longer,
      symbol: 'ramp',
    },
  };
}

import { FULL_SHARE } from '../index/cells';
import type { Line } from './line';
import type { ShareLayer } from './share-layer';
import type { Stage } from './stage';

/** What is left of the colour of all that does not match. */
export const DIMMED = 0.16;
const FULL = 0.98;
const FAINTEST_INK = 0.22;
/** Below what one cell with a match adds to a column, and above rounding errors. */
const LEAST = 1e-5;

/** From the mean of some cells of `searchShares`. Negative where the tile is not there yet. */
const matchedShare = (mean: number) => (mean * FULL_SHARE - 1) / (FULL_SHARE - 1);

/**
 * Matches keep their colours, and the rest fades. One that fills no column has no colour of its own there, so it is
 * inked: by its share among others, and fully if it stands alone, so that a single short call can be found.
 */
function dim(line: Line, means: Float32Array, ink: string): void {
  const shareAt = (column: number) => matchedShare(means[column] ?? 0);
  for (let column = 0; column < means.length; column++) {
    const share = shareAt(column);
    if (share >= FULL || share < -LEAST) continue;
    const isEdge = share > LEAST && (shareAt(column - 1) >= FULL || shareAt(column + 1) >= FULL);
    line.fade(column, isEdge ? DIMMED + (1 - DIMMED) * share : DIMMED);
    if (isEdge || share <= LEAST) continue;
    const isAlone = shareAt(column - 2) <= LEAST && shareAt(column + 2) <= LEAST;
    line.ink(column, ink, isAlone ? 1 : FAINTEST_INK + (1 - FAINTEST_INK) * share);
  }
}

/** The last of the share layers, if there is a search. */
export function searchLayers({ request: { search: text }, palette }: Stage): ShareLayer[] {
  if (!text) return [];
  return [
    {
      needOf: (address) => ({ kind: 'tile', query: 'searchShares', parameters: { ...address, text } }),
      apply: (line, shares) => dim(line, shares, palette.selection),
      legend: { label: `Short matches of ${text}`, colour: palette.selection, symbol: 'area' },
    },
  ];
}

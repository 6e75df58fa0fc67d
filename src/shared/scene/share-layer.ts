import type { TileAddress } from '../query/timeline/share-tile';
import type { Line } from './line';
import type { LegendEntry } from './scene';
import type { Need } from './source';

/** A query that gives a share for each cell (see `shareTile`), and what that share does to a row's colours. */
export interface ShareLayer {
  needOf(address: TileAddress): Need;
  /** It is skipped for a row whose shares are all zero. */
  apply(line: Line, shares: Float32Array): void;
  legend: LegendEntry;
  /** It gives a share of the runtimes' time its legend's colour. Only such layers leave a row's shares stacked. */
  isWaiting?: boolean;
}

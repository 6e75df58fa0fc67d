import type { LocationIndex } from '../trace/definitions';
import { LANE_HEIGHT } from './rows';
import type { Stage } from './stage';

/** The rows that share a line of pixels, a taller row, or the lane at `depth` of one row. */
export interface Band {
  top: number;
  bottom: number;
  locations: LocationIndex[];
  depth: number;
  /** It is high enough for exact calls and stacked shares. */
  isTall: boolean;
}

/** In a lower row, a share could not be read from its height. Such rows have no gaps between them either. */
export const LOWEST_TALL_ROW = 6;

/** Below the calls of a row: the width of the track that a dense critical path gets, and the gap after it. */
export function footOf(rowHeight: number, hasPath: boolean): { path: number; gap: number } {
  const path = !hasPath || rowHeight < 12 ? 0 : rowHeight < 28 ? 2 : 3;
  return { path, gap: rowHeight >= (hasPath ? 16 : 28) ? 2 : rowHeight >= LOWEST_TALL_ROW ? 1 : 0 };
}

export function bandsOf(
  { layout, visibleRows, request: { pixelRatio, height } }: Stage,
  hasPathTrack: boolean,
): Band[] {
  const bands: Band[] = [];
  const snap = (y: number) => Math.round(y * pixelRatio) / pixelRatio;
  for (const row of visibleRows) {
    const location = layout.rows.locations[row];
    const ceiling = row < layout.rows.pinned ? 0 : snap(layout.pinnedHeight);
    const add = (y: number, size: number, depth: number) => {
      const { path, gap } = footOf(size, depth === 0 && hasPathTrack);
      const isThin = size * pixelRatio < 1;
      const top = isThin ? Math.floor((y + size / 2) * pixelRatio) / pixelRatio : snap(y);
      const bottom = isThin ? top + 1 / pixelRatio : snap(y + size) - path - gap;
      const last = bands.at(-1);
      if (bottom <= ceiling || top >= height) return;
      if (isThin && last?.top === top && last.depth === 0) last.locations.push(location);
      else
        bands.push({
          top: Math.max(top, ceiling),
          bottom,
          locations: [location],
          depth,
          isTall: size >= LOWEST_TALL_ROW,
        });
    };
    add(layout.top(row), layout.heightOf(row), 0);
    const lanesTop = layout.top(row) + layout.heightOf(row);
    for (let lane = 0; lane < layout.lanesOf(row); lane++)
      add(lanesTop + lane * LANE_HEIGHT, LANE_HEIGHT, layout.firstLevelOf(row) + lane);
  }
  return bands;
}

import { memoise } from '../base/memoise';
import { firstAbove } from '../base/sorted';
import { type Definitions, type LocationIndex, NONE, type Rank } from '../trace/definitions';
import type { View } from '../view/view';

export const LANE_HEIGHT = 17;
export const TALLEST_ROW = 96;
const LOWEST_PINNED_ROW = 16;

function ranksInOrder({ processes }: Definitions, { order, ranks, pinned }: View): Rank[] {
  const all = processes.map((_, rank) => rank);
  if (order.by === 'node') all.sort((a, b) => processes[a].node - processes[b].node);
  const shown = ranks && new Set([...pinned, ...ranks]);
  return [...new Set([...pinned, ...(order.by === 'list' ? order.ranks : []), ...all])].filter(
    (rank) => rank in processes && (!shown || shown.has(rank)),
  );
}

/** Which location each row shows. Pinned rows come first. */
export class RowList {
  readonly locations: Int32Array;
  /** By location: its row, or NONE. */
  readonly rowOf: Int32Array;
  /** By row: how many ranks come before it if it is its rank's first, or else NONE. */
  readonly places: Int32Array;
  readonly pinned: number = 0;

  constructor(definitions: Definitions, view: View) {
    const rows: LocationIndex[] = [];
    const pinned = new Set(view.pinned);
    this.rowOf = new Int32Array(definitions.locations.length).fill(NONE);
    this.places = this.rowOf.slice();
    for (const [place, rank] of ranksInOrder(definitions, view).entries()) {
      this.places[rows.length] = place;
      const { firstLocation, locationCount } = definitions.processes[rank];
      for (let location = firstLocation; location < firstLocation + locationCount; location++) {
        const isEmpty = definitions.locations[location].kind === 'counters' && view.colourBy.by !== 'counter';
        if (!isEmpty) this.rowOf[location] = rows.push(location) - 1;
      }
      if (pinned.has(rank)) this.pinned = rows.length;
    }
    this.locations = Int32Array.from(rows);
  }
}

/**
 * Where rows lie, in CSS pixels from the top of the plot. An unfolded row has a lane for each call depth below it.
 * Pinned rows stay put, and the others scroll under them.
 */
export class RowLayout {
  readonly rowHeight: number;
  readonly pinnedHeight: number;
  /** The height of all rows, and how much of that is scrolled away. */
  readonly fullHeight: number;
  readonly scroll: number;
  /** Before scrolling, with one more for the end. */
  private readonly tops: Float64Array;
  private readonly lanes = new Map<number, number>();

  constructor(
    readonly rows: RowList,
    view: Pick<View, 'rowHeight' | 'topRow' | 'unfolded'>,
    depths: Record<LocationIndex, number>,
    readonly height: number,
  ) {
    const count = rows.locations.length;
    let laneHeight = 0;
    for (const location of view.unfolded) {
      if (!(rows.rowOf[location] >= 0 && depths[location] > 0)) continue;
      this.lanes.set(rows.rowOf[location], depths[location]);
      laneHeight += depths[location] * LANE_HEIGHT;
    }
    const pinnedRow = Math.min(LOWEST_PINNED_ROW, height / 2 / Math.max(rows.pinned, 1));
    const room = Math.max(height - laneHeight, height / 2);
    const even = room / Math.max(count, 1);
    const fitted = even >= pinnedRow ? even : (room - rows.pinned * pinnedRow) / Math.max(count - rows.pinned, 1);
    this.rowHeight = view.rowHeight ?? Math.min(TALLEST_ROW, Math.max(fitted, even / 4));
    this.tops = new Float64Array(count + 1);
    for (let row = 0; row < count; row++) {
      const own = row < rows.pinned ? Math.max(this.rowHeight, pinnedRow) : this.rowHeight;
      this.tops[row + 1] = this.tops[row] + own + this.lanesOf(row) * LANE_HEIGHT;
    }
    this.pinnedHeight = this.tops[rows.pinned];
    this.fullHeight = this.tops[count];
    const top = Math.max(0, Math.min(rows.pinned + view.topRow, count - 1e-9));
    const row = Math.floor(top);
    const scroll = this.tops[row] + (top - row) * (this.tops[row + 1] - this.tops[row]) - this.pinnedHeight;
    this.scroll = Math.max(0, Math.min(scroll || 0, this.fullHeight - height));
  }

  lanesOf(row: number): number {
    return this.lanes.size > 0 ? (this.lanes.get(row) ?? 0) : 0;
  }

  top(row: number): number {
    return this.tops[row] - (row < this.rows.pinned ? 0 : this.scroll);
  }

  /** Below its lanes. */
  bottom(row: number): number {
    return this.top(row) + this.tops[row + 1] - this.tops[row];
  }

  /** Without its lanes. */
  heightOf(row: number): number {
    return this.tops[row + 1] - this.tops[row] - this.lanesOf(row) * LANE_HEIGHT;
  }

  /** The height at `share` of a location's row, or NaN if it has none. Rows under the pinned ones lie at their edge. */
  yOf(location: LocationIndex, share = 0.5): number {
    const row = this.rows.rowOf[location];
    if (!(row >= 0)) return Number.NaN;
    const y = this.top(row) + this.heightOf(row) * share;
    return row < this.rows.pinned || this.rows.pinned === 0 ? y : Math.max(y, this.pinnedHeight);
  }

  /** The row at a height, or NONE. */
  rowAt(y: number): number {
    const row = firstAbove(this.tops, y < this.pinnedHeight ? y : y + this.scroll) - 1;
    return row < this.rows.locations.length ? row : NONE;
  }

  /** The rows that can be seen, from the top. */
  visibleRows(): number[] {
    const { pinned, locations } = this.rows;
    const visible = Array.from({ length: pinned }, (_, row) => row);
    const first = this.rowAt(this.pinnedHeight);
    for (let row = first; row >= 0 && row < locations.length && this.top(row) < this.height; row++) visible.push(row);
    return visible;
  }

  /** The `View.topRow` that scrolls by so many pixels from the top. */
  topRowAt(scroll: number): number {
    const y = this.pinnedHeight + Math.max(0, Math.min(scroll, this.fullHeight - this.height));
    const row = firstAbove(this.tops, y) - 1;
    if (row >= this.rows.locations.length) return 0;
    return row - this.rows.pinned + (y - this.tops[row]) / (this.tops[row + 1] - this.tops[row]);
  }
}

/** Lays out the rows of one trace, and redoes only what a change of view touches. */
export function rowLayouter(): (
  definitions: Definitions,
  view: View,
  depths: Record<LocationIndex, number>,
  height: number,
) => RowLayout {
  const list = memoise<RowList>();
  const layout = memoise<RowLayout>();
  return (definitions, view, depths, height) => {
    const rows = list(
      [definitions, view.order, view.ranks, view.pinned, view.colourBy],
      () => new RowList(definitions, view),
    );
    return layout(
      [rows, view.rowHeight, view.topRow, view.unfolded, depths, height],
      () => new RowLayout(rows, view, depths, height),
    );
  };
}

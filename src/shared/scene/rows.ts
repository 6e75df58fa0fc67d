import { sumOf } from '../base/lists';
import { memoise } from '../base/memoise';
import { clamp } from '../base/numbers';
import { firstAbove } from '../base/sorted';
import { type Definitions, type LocationIndex, NONE } from '../trace/definitions';
import type { DrawingHints, Levels } from '../view/hints';
import type { View } from '../view/view';
import { RowList } from './row-list';

export const LANE_HEIGHT = 17;
export const TALLEST_ROW = 160;
const GAP_UNDER_STACK = 4;
const LOWEST_PINNED_ROW = 16;
/** Call stacks take only the height that rows have beyond this. */
const ROOMY_ROW = 28;
/** A row needs so much for its name. Where there is less, quiet rows keep only a part of the others' height. */
const NAMED_ROW = 12;
const QUIET_PART = { least: 0.1, most: 0.3 };
/** Between ranks of several rows: a part of a rank's height, if that is enough for a rule. */
const RANK_GAP = { part: 0.12, least: 3, most: 9 };

/** As many levels of each stack as fit in so many lanes, if that is at least two. */
function sharedOut(stacks: [row: number, Levels][], lanes: number): [row: number, Levels][] {
  const cutTo = (most: number) =>
    stacks.map(([row, { first, last }]): [number, Levels] => [row, { first, last: Math.min(last, first + most - 1) }]);
  for (let most = stacks.length > 0 ? lanes : 0; most >= 2; most--)
    if (sumOf(cutTo(most), ([, { first, last }]) => last - first + 1) <= lanes) return cutTo(most);
  return [];
}

/**
 * Where rows lie, in CSS pixels from the top of the plot. An unfolded row has a lane for each call depth below it.
 * Pinned rows stay put, and the others scroll under them.
 */
export class RowLayout {
  readonly rowHeight: number;
  readonly pinnedHeight: number;
  /** Below each rank's last row. */
  readonly rankGap: number;
  /** The height of all rows, and how much of that is scrolled away. */
  readonly fullHeight: number;
  readonly scroll: number;
  /** Before scrolling, with one more for the end. */
  private readonly tops: Float64Array;
  private readonly heights: Float64Array;
  private readonly levels = new Map<number, Levels>();

  constructor(
    readonly rows: RowList,
    view: Pick<View, 'rowHeight' | 'topRow' | 'unfolded'>,
    depths: Record<LocationIndex, number>,
    hints: DrawingHints | null,
    readonly height: number,
  ) {
    const count = rows.locations.length;
    const laneHeight = () => sumOf([...this.levels.keys()], (row) => this.stackHeightOf(row));
    for (const location of view.unfolded)
      if (rows.rowOf[location] >= 0 && depths[location] > 0)
        this.levels.set(rows.rowOf[location], { first: 1, last: depths[location] });
    const unfoldedHeight = laneHeight();
    const fitHints = view.rowHeight === null ? hints : null;
    const stacks = Object.entries(fitHints?.stacks ?? {})
      .map(([location, levels]): [number, Levels] => [rows.rowOf[Number(location)], levels])
      .filter(([row]) => row >= 0 && !this.levels.has(row));
    const spare =
      height -
      unfoldedHeight -
      count * ROOMY_ROW -
      (rows.rankCount - 1) * RANK_GAP.most -
      stacks.length * GAP_UNDER_STACK;
    for (const [row, levels] of sharedOut(stacks, Math.floor(spare / LANE_HEIGHT))) this.levels.set(row, levels);

    const rankHeight = (view.rowHeight === null ? height : view.rowHeight * count) / Math.max(1, rows.rankCount);
    const gap = Math.floor(RANK_GAP.part * rankHeight);
    const needsGaps = (count > rows.rankCount || this.levels.size > 0) && gap >= RANK_GAP.least - 1;
    this.rankGap = needsGaps ? clamp(gap, RANK_GAP.least, RANK_GAP.most) : 0;
    const room = Math.max(
      height - laneHeight() - (rows.rankCount - 1) * this.rankGap,
      unfoldedHeight > 0 ? Math.min(height / 2, count * ROOMY_ROW) : 0,
    );
    const quietRows = room < count * NAMED_ROW ? fitHints?.quiet.map((location) => rows.rowOf[location]) : [];
    const quiet = new Set(quietRows?.filter((row) => row >= rows.pinned));
    const quietPart = clamp(
      (room / NAMED_ROW - count) / Math.max(1, quiet.size) + 1,
      QUIET_PART.least,
      QUIET_PART.most,
    );
    const units = count - quiet.size * (1 - quietPart);
    const pinnedRow = Math.min(LOWEST_PINNED_ROW, height / 2 / Math.max(rows.pinned, 1));
    const even = room / Math.max(units, 1);
    const fitted = even >= pinnedRow ? even : (room - rows.pinned * pinnedRow) / Math.max(units - rows.pinned, 1);
    this.rowHeight = view.rowHeight ?? Math.min(TALLEST_ROW, Math.max(fitted, even / 4));
    this.heights = new Float64Array(count)
      .fill(this.rowHeight)
      .fill(Math.max(this.rowHeight, pinnedRow), 0, rows.pinned);
    for (const row of quiet) this.heights[row] *= quietPart;
    this.tops = new Float64Array(count + 1);
    for (let row = 0; row < count; row++) {
      const gap = row + 1 < count && rows.places[row + 1] !== NONE ? this.rankGap : 0;
      this.tops[row + 1] = this.tops[row] + this.heights[row] + this.stackHeightOf(row) + gap;
    }
    this.pinnedHeight = this.tops[rows.pinned];
    this.fullHeight = this.tops[count];
    const top = Math.max(0, Math.min(rows.pinned + view.topRow, count - 1e-9));
    const row = Math.floor(top);
    const scroll = this.tops[row] + (top - row) * (this.tops[row + 1] - this.tops[row]) - this.pinnedHeight;
    this.scroll = Math.max(0, Math.min(scroll || 0, this.fullHeight - height));
  }

  lanesOf(row: number): number {
    const levels = this.levels.size > 0 && this.levels.get(row);
    return levels ? levels.last - levels.first + 1 : 0;
  }

  private stackHeightOf(row: number): number {
    const lanes = this.lanesOf(row);
    return lanes > 0 ? lanes * LANE_HEIGHT + GAP_UNDER_STACK : 0;
  }

  /** The depth of the calls in a row's first lane. */
  firstLevelOf(row: number): number {
    return this.levels.get(row)?.first ?? 1;
  }

  /** The heights of the rules between the visible ranks. */
  dividers(): number[] {
    const rows = this.rankGap > 0 ? this.visibleRows().slice(1) : [];
    const middles = rows.filter((row) => this.rows.places[row] !== NONE).map((row) => this.top(row) - this.rankGap / 2);
    return middles.map((y) => Math.round(y - 1) + 0.5);
  }

  top(row: number): number {
    return this.tops[row] - (row < this.rows.pinned ? 0 : this.scroll);
  }

  /** Below its lanes. */
  bottom(row: number): number {
    return this.top(row) + this.heights[row] + this.lanesOf(row) * LANE_HEIGHT;
  }

  /** Without its lanes. */
  heightOf(row: number): number {
    return this.heights[row];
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
  hints: DrawingHints | null,
  height: number,
) => RowLayout {
  const list = memoise<RowList>();
  const layout = memoise<RowLayout>();
  return (definitions, view, depths, hints, height) => {
    const rows = list(
      [definitions, view.order, view.ranks, view.pinned, view.colourBy],
      () => new RowList(definitions, view),
    );
    return layout(
      [rows, view.rowHeight, view.topRow, view.unfolded, depths, hints, height],
      () => new RowLayout(rows, view, depths, hints, height),
    );
  };
}

import { grouped, sumOf } from '../base/lists';
import { clamp } from '../base/numbers';
import { formatCount } from '../text/format';
import { type Definitions, type LocationIndex, NONE } from '../trace/definitions';
import { isOnDevice } from '../trace/devices';
import { highestRankNumber, rankNumber } from '../trace/rank-numbers';
import { nextRound } from './axis';
import { footOf } from './bands';
import type { RowLayout } from './rows';
import { CHARACTER_WIDTH, cutInMiddle, LABEL_FONT_SIZE, type Scene } from './scene';

/** Left of the rows are up to three columns: ranks, their threads and streams, and shares of the critical path. */
export interface RowLabel {
  text: string;
  /** Where it starts, or ends if it is a `share`; and its middle. */
  x: number;
  y: number;
  fontSize: number;
  /** `tick` marks a rank among rows that are too thin to name each. */
  kind: 'rank' | 'tick' | 'lane' | 'share';
  /** The row that a click on it unfolds, where there is room to show that. */
  row?: number;
}

const LABEL_HEIGHT = 12;
const SMALLEST_FONT = 8;
/** At the size of a lane's name, which is one less than that of other labels. */
const LANE_CHARACTER_WIDTH = 5.4;
const FEWEST_LETTERS = 5;
export const CHEVRON_WIDTH = 12;
const [MARGIN, SHARE_WIDTH, WIDEST_LANE_NAME] = [6, 36, 168];
/** Of the critical path. A thin row with this much of it is named. */
const LEAST_NAMED_SHARE = 0.1;

const rankName = (definitions: Definitions, location: LocationIndex) =>
  `Rank ${rankNumber(definitions, definitions.locations[location].rank)}`;

/** A lane for overlapping calls does not repeat the name of the row above it. */
function laneName({ locations }: Definitions, location: LocationIndex): string {
  const { name, kind } = locations[location];
  return (kind === 'lane' && /, (lane \d+)$/.exec(name)?.[1]) || name;
}

const rankWidth = (definitions: Definitions) =>
  `Rank ${highestRankNumber(definitions)}`.length * CHARACTER_WIDTH + MARGIN;

/** Room for the longest labels, within reason. */
export function gutterWidth(definitions: Definitions, widestLaneName = Infinity): number {
  const { locations, processes } = definitions;
  let longest = 0;
  for (const [location, { rank, kind }] of locations.entries())
    if (processes[rank].locationCount > 1 && kind !== 'counters')
      longest = Math.max(longest, laneName(definitions, location).length);
  const lanes = Math.min(widestLaneName, WIDEST_LANE_NAME, longest * LANE_CHARACTER_WIDTH);
  return Math.round(MARGIN + CHEVRON_WIDTH + rankWidth(definitions) + lanes + SHARE_WIDTH);
}

/** The rows of each label. Thin rows that follow each other share one, or that of the row above if they are too low even so. */
function runsOf(rows: number[], layout: RowLayout): number[][] {
  const isLow = (run: number[]) => sumOf(run, (row) => layout.heightOf(row)) < SMALLEST_FONT;
  const runs: number[][] = [];
  for (const row of rows) {
    if (runs.length > 0 && isLow([row]) && isLow([row - 1])) runs[runs.length - 1].push(row);
    else runs.push([row]);
  }
  for (let at = runs.length - 1; at > 0; at--) if (isLow(runs[at])) runs[at - 1].push(...runs.splice(at, 1)[0]);
  return runs;
}

/** The names of one rank's rows. Where they are too low for that, threads and streams are counted instead. */
function laneLabels(definitions: Definitions, layout: RowLayout, rows: number[], x: number, room: number): RowLabel[] {
  const { locations } = layout.rows;
  const isThin = (row: number) => layout.heightOf(row) < SMALLEST_FONT;
  if (!isThin(rows[0])) {
    return runsOf(rows, layout).flatMap((run) => {
      const [row] = run;
      const named = isThin(row) ? run : [row];
      const height = sumOf(named, (row) => layout.heightOf(row));
      const fontSize = Math.min(LABEL_FONT_SIZE - 1, Math.max(SMALLEST_FONT, Math.floor(height - 0.5)));
      const letters = Math.floor(room / ((LANE_CHARACTER_WIDTH * fontSize) / (LABEL_FONT_SIZE - 1)));
      if (letters < FEWEST_LETTERS) return [];
      const whole = laneName(definitions, locations[row]);
      // Brackets reach into the lines above and below.
      const name = height < LABEL_HEIGHT ? whole.replace(/(?<=\d) \(.*\)$/, '') : whole;
      const count = run.length > 1 ? ` +${run.length - 1}` : '';
      const more = count && `${name}${count} more`.length <= letters ? `${count} more` : count;
      const y = (middleOf(layout, row) + middleOf(layout, named[named.length - 1])) / 2;
      const text = named.length > 1 ? `${run.length} more` : cutInMiddle(name, letters - more.length) + more;
      return { kind: 'lane', text, x, y, fontSize, row: layout.heightOf(row) >= LABEL_HEIGHT ? row : undefined };
    });
  }
  return [false, true].flatMap((onDevice) => {
    const own = rows.filter((row) => isOnDevice(definitions, locations[row]) === onDevice);
    const count = own.filter((row) => definitions.locations[locations[row]].kind !== 'lane').length;
    const [top, bottom] = [layout.top(own[0]), layout.bottom(own[own.length - 1])];
    const text = formatCount(count, onDevice ? 'stream' : 'thread');
    if (!(bottom - top >= SMALLEST_FONT) || text.length * LANE_CHARACTER_WIDTH > room) return [];
    return {
      kind: 'lane',
      text,
      x,
      y: own.length === rows.length ? top + LABEL_HEIGHT / 2 : (top + bottom) / 2,
      fontSize: LABEL_FONT_SIZE - 1,
    };
  });
}

/** Each rank's share stands at its first row. */
function summedByRank({ locations, processes }: Definitions, shares: Scene['pathShares']): Scene['pathShares'] {
  return [...grouped(shares, ({ location }) => locations[location].rank)]
    .map(([rank, own]) => ({ location: processes[rank].firstLocation, share: sumOf(own, ({ share }) => share) }))
    .sort((a, b) => b.share - a.share);
}

/** That of its calls. */
function middleOf(layout: RowLayout, row: number): number {
  return layout.top(row) + (layout.heightOf(row) - footOf(layout.heightOf(row), false).gap) / 2;
}

/** Every row's name if there is room, or else the numbers of some ranks. `width` is that of the gutter. */
export function rowLabels(
  definitions: Definitions,
  layout: RowLayout,
  width: number,
  pathShares: Scene['pathShares'],
): RowLabel[] {
  const { rows, pinnedHeight, height } = layout;
  const ranks: number[][] = [];
  for (const row of layout.visibleRows()) {
    const rankOf = (row: number) => definitions.locations[rows.locations[row]].rank;
    const last = ranks.at(-1);
    if (last && rankOf(last[0]) === rankOf(row)) last.push(row);
    else ranks.push([row]);
  }
  const hasLanes = rows.locations.length > rows.rankCount;
  const rankX = MARGIN + (hasLanes ? 0 : CHEVRON_WIDTH);
  const laneX = MARGIN + rankWidth(definitions) + CHEVRON_WIDTH;
  const rankHeight = layout.fullHeight / Math.max(1, rows.rankCount);
  const every = rankHeight >= LABEL_HEIGHT ? 1 : nextRound((2 * LABEL_HEIGHT) / rankHeight);
  const columns: Record<'names' | 'shares', RowLabel[]> = { names: [], shares: [] };
  /** Leaves it out where it would touch an earlier one. */
  const place = (column: RowLabel[], label: Omit<RowLabel, 'fontSize'>, row: number) => {
    const y = clamp(label.y, (row < rows.pinned ? 0 : pinnedHeight) + LABEL_HEIGHT / 2, height - LABEL_HEIGHT / 2);
    const isFree = column.every((other) => Math.abs(other.y - y) >= LABEL_HEIGHT - 2);
    return isFree && column.push({ ...label, y, fontSize: LABEL_FONT_SIZE - (label.kind === 'share' ? 1 : 0) });
  };
  const isByRank = hasLanes && layout.rowHeight < LABEL_HEIGHT;
  for (const { location, share } of isByRank ? summedByRank(definitions, pathShares) : pathShares) {
    const row = rows.rowOf[location];
    const y =
      row >= 0
        ? Math.max(middleOf(layout, row), isByRank && every === 1 ? layout.top(row) + LABEL_HEIGHT / 2 : -Infinity)
        : Number.NaN;
    const least = every === 1 ? 0.005 : LEAST_NAMED_SHARE;
    if (!(share >= least && y >= (row < rows.pinned ? 0 : pinnedHeight) && y <= height)) continue;
    const isPlaced = place(
      columns.shares,
      { kind: 'share', text: `${Math.round(share * 100)}%`, x: width - 5, y },
      row,
    );
    if (isPlaced && every > 1)
      place(columns.names, { kind: 'rank', text: rankName(definitions, rows.locations[row]), x: rankX, y }, row);
  }
  const lanes: RowLabel[] = [];
  const isTall = (own: number[]) => layout.bottom(own[own.length - 1]) - layout.top(own[0]) >= LABEL_HEIGHT;
  for (const own of [...ranks.filter(isTall), ...ranks.filter((own) => !isTall(own))]) {
    const [row] = own;
    if (!isTall(own) && (rows.places[row] === NONE || rows.places[row] % every !== 0)) continue;
    const y = Math.max(middleOf(layout, row), isTall(own) && hasLanes ? layout.top(row) + LABEL_HEIGHT / 2 : -Infinity);
    const label = {
      text: rankName(definitions, rows.locations[row]),
      x: rankX,
      y,
      row: isTall(own) && !hasLanes ? row : undefined,
    };
    place(columns.names, { ...label, kind: isTall(own) ? 'rank' : 'tick' }, row);
    if (!hasLanes || !isTall(own)) continue;
    const named = laneLabels(definitions, layout, own, laneX, width - laneX - SHARE_WIDTH + 4);
    lanes.push(...named.filter(({ y }) => row < rows.pinned || y > pinnedHeight));
  }
  return [...columns.names, ...lanes, ...columns.shares];
}

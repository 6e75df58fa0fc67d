import { slotUses } from '../models/counters/processors';
import { formatRate } from '../models/format-value';
import { type BoundsLevel, describeGap, waterfallOf } from '../models/hardware/bounds';
import { describeCeiling, MOST_OF_ROOF } from '../models/hardware/roofline';
import { type SlotShares, slotUseLabels } from '../models/hardware/top-down';
import type { QueryResult } from '../query/registry/queries';
import { type Blocks, type Report, table, text } from '../report/report';
import { type Column, secondsColumn, type Table } from '../report/table';
import { functionColumn } from './columns';

type Roofline = Pick<QueryResult<'roofline'>, 'roof' | 'regions'>;
export type RooflinePoint = Roofline['regions'][number];
export type SlotRow = SlotShares & { name: string; seconds: number };

const nameAndTime = [functionColumn<{ name: string }>(({ name }) => name), secondsColumn('Time', 'seconds')];

function flopRateColumn(title: string, key: 'flopsPerSecond' | 'attainable', hint: string): Column<RooflinePoint> {
  const text = (point: RooflinePoint) => formatRate(point[key] ?? 0, 'flop');
  return { title, value: (point) => point[key], text, unit: 'number', width: 100, hint };
}

const rooflineColumns: Column<RooflinePoint>[] = [
  ...nameAndTime,
  { title: 'Flop/byte', value: ({ intensity }) => intensity, unit: 'number' },
  flopRateColumn('Flop/s', 'flopsPerSecond', 'The rate that it reached on one core'),
  flopRateColumn('Roof', 'attainable', 'The highest rate that the machine allows it on one core'),
  {
    title: 'Of roof',
    value: ({ flopsPerSecond, attainable }) => attainable && flopsPerSecond / attainable,
    tone: ({ flopsPerSecond, attainable }) =>
      attainable && flopsPerSecond > MOST_OF_ROOF * attainable ? 'danger' : null,
    unit: 'share',
  },
  { title: 'Limit', value: ({ limit }) => limit, width: 76 },
];

export function rooflineTable(rows: readonly RooflinePoint[]): Table<RooflinePoint> {
  return {
    label: 'Roofline',
    rows,
    columns: rooflineColumns,
    empty: 'No floating-point operations were counted in any function.',
  };
}

/** What `roofline` prints. */
export function rooflineReport({ roof, regions }: Roofline, top: number): Report {
  return [
    { title: 'Limits of one core', blocks: roof.ceilings.map((ceiling) => text(describeCeiling(ceiling))) },
    { blocks: [table(rooflineTable(regions), top)] },
  ];
}

/** The uses of pipeline slots that the recorded counters give. */
export const knownSlotUses = (total: SlotShares) => slotUses.filter((use) => total[use] !== null);

export function topDownTable(total: SlotRow, regions: readonly SlotRow[]): Table<SlotRow> {
  const shares = knownSlotUses(total).map(
    (use): Column<SlotRow> => ({ title: slotUseLabels[use], value: (row) => row[use], unit: 'share' }),
  );
  return {
    label: 'Top-Down',
    rows: [total, ...regions],
    columns: [...nameAndTime, ...shares],
    empty: 'No function ran.',
  };
}

/** What `top-down` prints. `top` does not count the row of the total. */
export function topDownReport(processor: string | null, total: SlotRow, regions: SlotRow[], top: number): Report {
  const title = `Shares of pipeline slots, by the formulas for ${processor}`;
  return [{ title, blocks: [table(topDownTable(total, regions), top + 1)] }];
}

const boundsColumns: Column<BoundsLevel>[] = [
  { title: 'Level', value: ({ level }) => level },
  { title: 'Adds', value: ({ adds }) => adds },
  secondsColumn('Time', 'seconds'),
  secondsColumn('Gap', 'gap'),
  { title: 'Status', value: ({ status, needs }) => status + (needs ? `: needs ${needs}` : '') },
];

export function largestGapBlocks({ largestGap, advice }: QueryResult<'bounds'>): Blocks {
  return [text(describeGap(largestGap), 'strong'), text(largestGap.remedy), text(advice, 'muted')];
}

/** What `bounds` prints. The window draws the same levels as a chart. */
export function boundsReport(bounds: QueryResult<'bounds'>): Report {
  return [
    { blocks: [table({ label: 'Bounds', rows: waterfallOf(bounds), columns: boundsColumns, empty: '' })] },
    { title: 'Largest gap', blocks: largestGapBlocks(bounds) },
  ];
}

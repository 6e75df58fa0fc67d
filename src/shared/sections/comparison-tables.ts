import { type Both, both, sides } from '../analysis/compare/names';
import type { Cause } from '../query/compare/cause';
import type { Comparison } from '../query/compare/compare-runs';
import type { Divergence } from '../query/compare/divergence';
import type { FunctionChange } from '../query/compare/functions';
import type { OperatorChange } from '../query/compare/operators';
import type { ComparedWave } from '../query/compare/wave-pairs';
import {
  BETWEEN_CALLS,
  changeOf,
  describeCause,
  formatChange,
  formatRelativeChange,
  NO_DIVERGENCE,
  namesOf,
} from '../query/compare/wording';
import type { Column, Table, Unit } from '../report/table';
import { functionColumn, rankColumn } from './columns';

export const colourOfChange = (change: number) => (change > 0 ? 'var(--series-4)' : 'var(--series-1)');
export const colourOfRun = (side: number) => `var(--series-${side + 1})`;

/** One column for each run. */
export function bothColumns<Row>(
  title: string,
  unit: Unit,
  of: (row: Row) => Both<number | null> | null,
): Column<Row>[] {
  return sides.map((side) => ({
    title: `${title} ${'AB'[side]}`.trim(),
    unit,
    value: (row) => of(row)?.[side] ?? null,
  }));
}

export function changeColumn<Row>(of: (row: Row) => number, hint = 'B minus A'): Column<Row> {
  return {
    title: 'Change',
    unit: 'seconds',
    bar: true,
    hint,
    value: of,
    text: (row) => formatChange(of(row)),
    colour: (row) => colourOfChange(of(row)),
  };
}

export interface CauseRow {
  label: string;
  /** Null for the total. */
  cause: Cause | null;
  /** The sum of the lines above. */
  start: number;
  seconds: number;
}

const causeColumns: Column<CauseRow>[] = [
  { title: 'Cause', value: ({ label }) => label, least: 300 },
  {
    ...changeColumn((row) => row.seconds, 'What it adds to the runtime of B. Each bar begins where the one above ends'),
    width: 220,
    barStart: ({ start }) => start,
    colour: ({ cause, seconds }) => (cause && cause.kind !== 'rest' ? colourOfChange(seconds) : 'var(--series-6)'),
  },
];

/** A waterfall that ends at the difference of the runtimes. */
export function causesTable(comparison: Comparison): Table<CauseRow> {
  let sum = 0;
  const rows = comparison.causes.map((cause): CauseRow => {
    sum += cause.seconds;
    return { label: describeCause(cause, comparison), cause, start: sum - cause.seconds, seconds: cause.seconds };
  });
  if (rows.length > 1)
    rows.push({ label: 'Together', cause: null, start: 0, seconds: changeOf(comparison.mainSeconds) });
  return { label: 'Why the runtimes differ', rows, columns: causeColumns, empty: '' };
}

interface Part {
  part: string;
  seconds: Both<number>;
}

const splitWords = {
  rank: { title: 'Average rank', hint: 'On its main thread', transfer: 'Transfer and overhead', waiting: 'Waiting' },
  device: {
    title: 'Average GPU',
    hint: 'Transfer and waiting count only while no kernel computes',
    transfer: 'Transfer and copies',
    waiting: 'Idle or waiting',
  },
};

export function runtimePartsTable({ mainSeconds, hasInit, split }: Comparison): Table<Part> {
  const { title, hint, transfer, waiting } = splitWords[split?.of ?? 'rank'];
  const unsure = split?.hidesWaiting ? ', or waiting for unknown partners' : '';
  const parts = split && {
    Computation: split.computation,
    [transfer + unsure]: split.transfer,
    [waiting]: split.waiting,
  };
  const range = hasInit ? ', from MPI_Init to MPI_Finalize' : '';
  return {
    label: `Parts of the runtime${range}`,
    rows: Object.entries({ Runtime: mainSeconds, ...parts }).map(([part, seconds]) => ({ part, seconds })),
    columns: [
      { title, value: ({ part }) => part, hint: hint + range },
      ...bothColumns<Part>('', 'seconds', ({ seconds }) => seconds),
      changeColumn(({ seconds }) => changeOf(seconds)),
    ],
    empty: '',
  };
}

const divergenceColumns: Column<Divergence>[] = [
  functionColumn(({ region }) => region ?? BETWEEN_CALLS, 'Call'),
  rankColumn,
  ...bothColumns<Divergence>('Start', 'seconds', (row) => row.start),
  changeColumn((row) => row.excess, 'B minus A, without the time spent waiting'),
];

export function divergencesTable({ divergences, unavailable }: Comparison): Table<Divergence> {
  const empty = unavailable.calls ?? NO_DIVERGENCE;
  return { label: 'Calls that differ', rows: divergences ?? [], columns: divergenceColumns, empty };
}

const nameColumn = functionColumn<FunctionChange>(namesOf);
const callColumns = bothColumns<FunctionChange>('Calls', 'number', (row) => row.calls).map((column) => ({
  ...column,
  isDetail: true,
}));
const shareOf = ({ exclusive }: FunctionChange) => (exclusive[0] > 0 ? changeOf(exclusive) / exclusive[0] : null);
const waitingChange = ({ waiting: [a, b] }: FunctionChange) => (a === null || b === null ? null : b - a);

const functionColumns: Column<FunctionChange>[] = [
  nameColumn,
  ...bothColumns<FunctionChange>('Exclusive', 'seconds', (row) => row.exclusive),
  changeColumn((row) => changeOf(row.exclusive)),
  {
    title: 'Relative',
    unit: 'share',
    value: shareOf,
    text: (row) => formatRelativeChange(shareOf(row) ?? 0),
    missing: 'new',
  },
  {
    title: 'Change of waiting',
    unit: 'seconds',
    hint: 'The change of the time that the function spent waiting for others',
    value: waitingChange,
    text: (row) => formatChange(waitingChange(row) ?? 0),
  },
  ...callColumns,
];

function perRank(row: FunctionChange, ranks: Both<number>): FunctionChange {
  const mean = (sums: Both<number>) => both((side) => sums[side] / ranks[side]);
  const waiting = both((side) => row.waiting[side] && row.waiting[side] / ranks[side]);
  return { ...row, exclusive: mean(row.exclusive), calls: mean(row.calls), waiting };
}

/** With different numbers of ranks, sums say little, so the rows are means. `basis` says which they are. */
export function functionChangesTable({ regions, ranks }: Comparison): Table<FunctionChange> & { basis: string } {
  const isMean = ranks[0] !== ranks[1];
  const size = ({ exclusive }: FunctionChange) => Math.abs(changeOf(exclusive));
  return {
    label: 'Differences by function',
    rows: isMean ? regions.map((row) => perRank(row, ranks)).sort((a, b) => size(b) - size(a)) : regions,
    columns: functionColumns,
    empty: 'Neither run calls a function.',
    basis: isMean ? 'Averages per rank' : 'Sums over all ranks',
  };
}

const unpairedColumns: Column<FunctionChange>[] = [
  nameColumn,
  {
    title: 'Why',
    value: ({ names }) =>
      names.includes(null) ? `Only ${names[0] === null ? 'B' : 'A'} has it` : 'Extra calls, or another order',
  },
  ...bothColumns<FunctionChange>('Without twin in', 'number', (row) => row.unpaired),
  ...callColumns,
];

export function unpairedTable({ regions, unavailable }: Comparison): Table<FunctionChange> {
  return {
    label: 'Calls without a twin',
    rows: regions.filter(({ unpaired }) => unpaired?.some(Boolean)),
    columns: unpairedColumns,
    empty: unavailable.calls ?? 'Every call has a twin.',
  };
}

export function operatorChangesTable({ operators }: Comparison): Table<OperatorChange> {
  const columns = [
    functionColumn<OperatorChange>(({ name }) => name, 'Launched by'),
    ...bothColumns<OperatorChange>('Kernel time', 'seconds', (row) => row.seconds),
    changeColumn<OperatorChange>((row) => changeOf(row.seconds)),
    ...bothColumns<OperatorChange>('Kernels', 'number', (row) => row.kernels),
  ];
  return { label: 'Kernel time by operator', rows: operators, columns, empty: 'Neither run launches a GPU kernel.' };
}

export interface WaveRow {
  /** An index into the comparison's `waves`. */
  pair: number;
  side: 0 | 1;
  wave: ComparedWave;
  isAlone: boolean;
}

const waveColumns: Column<WaveRow>[] = [
  {
    title: 'Wave',
    width: 104,
    value: ({ pair, side, isAlone }) => `${pair + 1} ${isAlone ? 'only ' : ''}in ${'AB'[side]}`,
    colour: ({ side }) => colourOfRun(side),
  },
  { title: 'Origin', unit: 'index', width: 62, value: ({ wave }) => wave.originRank },
  functionColumn(({ wave }) => wave.originRegion),
  { title: 'Start', unit: 'seconds', value: ({ wave }) => wave.onset },
  { title: 'Amplitude', unit: 'seconds', value: ({ wave }) => wave.amplitude },
  { title: 'Hops/s', unit: 'number', value: ({ wave }) => wave.hopsPerSecond },
  {
    title: 'Ranks/s',
    unit: 'number',
    value: ({ wave }) => wave.ranksPerSecond,
    hint: 'Its speed along a chain or a ring. One hop can span several ranks',
  },
  { title: 'Decay/hop', unit: 'seconds', value: ({ wave }) => wave.decayPerHop, isDetail: true },
  {
    title: 'Reached',
    unit: 'number',
    hint: 'The number of ranks that it made wait',
    width: 76,
    value: ({ wave }) => wave.ranksReached,
  },
  { title: 'Waiting', unit: 'seconds', value: ({ wave }) => wave.waiting },
];

export function wavePairsTable({ waves, unavailable }: Comparison): Table<WaveRow> {
  const rows = waves.flatMap((two, pair) =>
    sides.flatMap((side): WaveRow | [] => (two[side] ? { pair, side, wave: two[side], isAlone: !two[1 - side] } : [])),
  );
  const empty = unavailable.waves ?? 'Neither run has an idle wave.';
  return { label: 'Waves of both runs', rows, columns: waveColumns, empty };
}

import type { CriticalRegion } from '../query/causes/critical-path-profile';
import { type Section, table, text } from '../report/report';
import { type Column, secondsColumn, type Table } from '../report/table';
import { formatSeconds } from '../text/format';
import { functionColumn } from './columns';

const details = [
  secondsColumn(
    'Within partition',
    'intraPartition',
    'The idle time that it causes on threads that also run it, summed over them',
  ),
  secondsColumn(
    'Between partitions',
    'interPartition',
    'The idle time that it causes on threads that never run it, summed over them',
  ),
  secondsColumn('Impact', 'impact', 'Its own time on all threads, plus the idle time that it causes'),
];

const columns: Column<CriticalRegion>[] = [
  functionColumn(({ name }) => name),
  {
    ...secondsColumn('On the path', 'exclusive', 'Its time on the path, without the functions that it calls'),
    bar: true,
  },
  { ...secondsColumn('Inclusive', 'inclusive', 'The same, with the functions that it calls'), isDetail: true },
  secondsColumn('Imbalance', 'imbalance', 'How much longer it runs on the path than on the average thread'),
  ...details.map((column) => ({ ...column, isDetail: true })),
];

export function criticalPathTable(regions: readonly CriticalRegion[], withStartup = false): Table<CriticalRegion> {
  return {
    label: 'Critical path',
    rows: regions.filter(({ startup }) => withStartup || !startup),
    columns,
    empty: 'The trace has no calls, so it has no critical path.',
  };
}

interface Path {
  seconds: number | null;
  startupSeconds: number | null;
  regions: CriticalRegion[];
  caveat: string | null;
}

export function criticalPathSection({ seconds, startupSeconds, regions, caveat }: Path, top: number): Section {
  const title = 'Critical path';
  if (seconds === null) return { title, blocks: [] };
  const startup = startupSeconds ? ` The table leaves out its ${formatSeconds(startupSeconds)} in MPI_Init.` : '';
  return {
    title,
    blocks: [
      text(`This is the chain of work that decides when the run ends. It lasts ${formatSeconds(seconds)}.${startup}`),
      table(criticalPathTable(regions.filter(({ exclusive }) => exclusive > 0)), top),
      text(caveat, 'warning'),
    ],
  };
}

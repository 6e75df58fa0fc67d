import type { DelayCause, DelayReport } from '../query/causes/delay-costs';
import { notAvailable, type Section, table, text } from '../report/report';
import { type Column, secondsColumn, type Table } from '../report/table';
import { formatSeconds } from '../text/format';
import { functionColumn, rankColumn } from './columns';

const costColumns: Column<DelayCause>[] = [
  {
    title: 'Waiting caused',
    value: (row) => row.shortTerm + row.longTerm,
    unit: 'seconds',
    bar: true,
    hint: 'It is summed over all threads, so it is not lost runtime',
  },
  secondsColumn('Short term', 'shortTerm', 'How long other threads waited directly for this function'),
  secondsColumn(
    'Long term',
    'longTerm',
    'How long other threads then waited for the threads that this function had delayed',
  ),
];

const idleColumn = secondsColumn(
  'Idle threads',
  'idleThreads',
  'How long OpenMP workers had no work, because this function is serial or made their master thread wait',
);

export function delayCostsTable(
  causes: readonly DelayCause[],
  { withStartup = false, byRank = true } = {},
): Table<DelayCause> {
  return {
    label: 'Delay costs',
    rows: causes.filter(({ startup }) => withStartup || !startup),
    columns: [
      functionColumn(({ region }) => region),
      ...(byRank ? [rankColumn] : []),
      ...costColumns,
      ...(causes.some(({ idleThreads }) => idleThreads > 0) ? [idleColumn] : []),
    ],
    empty: 'No delay made another thread wait between start-up and shut-down.',
  };
}

type Delays = Pick<DelayReport, 'unavailable' | 'causes' | 'caveat'> & { unattributed: number | null };

export function delayCostsSection({ unavailable, causes, unattributed, caveat }: Delays, top: number): Section {
  const blocks = unavailable
    ? [notAvailable(unavailable)]
    : [
        table(delayCostsTable(causes), top),
        text(unattributed ? `No cause was found for ${formatSeconds(unattributed)} of waiting.` : null),
        text(caveat, 'warning'),
      ];
  return { title: 'What caused the waiting', blocks };
}

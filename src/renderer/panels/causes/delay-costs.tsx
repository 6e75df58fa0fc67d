import { useMemo, useState } from 'react';
import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import type { DelayCause, DelayReport, PatternCosts } from '../../../shared/query/causes/delay-costs';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { NONE } from '../../../shared/trace/definitions';
import { attempt, notify } from '../../store/app-store';
import { Checkbox, Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { Caveat } from './caveat';
import { functionColumn, secondsColumn } from './columns';
import { askWhy } from './trails';

const MOST_CAUSES = 20_000;
const EMPTY = 'No delay made another thread wait between start-up and shut-down.';

const views = [
  ['rankAndFunction', 'Causes'],
  ['function', 'By function'],
  ['patterns', 'Waits'],
] as const;

type View = (typeof views)[number][0];

const rankColumn: Column<DelayCause> = { title: 'Rank', value: (row) => row.rank, unit: 'index' };

const costColumns: Column<DelayCause>[] = [
  {
    title: 'Waiting caused',
    value: (row) => row.shortTerm + row.longTerm,
    unit: 'seconds',
    bar: true,
    hint: 'Summed over all threads, so it is not lost runtime',
  },
  secondsColumn('Short term', 'shortTerm', 'The waiting of those that waited for it'),
  secondsColumn('Long term', 'longTerm', 'The waiting that those waits caused in turn'),
];

const idleColumn = secondsColumn(
  'Idle threads',
  'idleThreads',
  'How long it left OpenMP workers idle, by being serial or by making their master wait',
);

const patternColumns: Column<PatternCosts>[] = [
  { title: 'Pattern', value: (row) => waitMetrics[row.pattern].label },
  { ...secondsColumn('Waiting', 'seconds', 'Summed over all threads'), bar: true },
  secondsColumn('Direct', 'direct', 'Owed to the work of the one waited for'),
  secondsColumn('Indirect', 'indirect', 'Owed to the waiting of the one waited for'),
  secondsColumn('Propagating', 'propagating', 'Made others wait in turn'),
  secondsColumn('Terminal', 'terminal', 'Made nobody wait'),
];

function summaryOf({ explained, unattributed, shutdown, omitted }: DelayReport): string {
  return [
    `${formatSeconds(explained)} of waiting`,
    `${formatSeconds(unattributed)} unattributed`,
    omitted.count > 0 && `${formatSeconds(omitted.seconds)} from ${formatCount(omitted.count, 'smaller cause')}`,
    shutdown > 0 && `${formatSeconds(shutdown)} more in MPI_Finalize`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export default function DelayCosts({ session }: PanelProps) {
  const { definitions } = useTrace(session);
  const palette = usePalette(session);
  const [view, setView] = useState<View>('rankAndFunction');
  const [withStartup, setWithStartup] = useState(false);
  const answer = useQuery(session, 'delayCosts', { by: view === 'patterns' ? 'function' : view, limit: MOST_CAUSES });
  const threaded = answer.data?.causes.some((row) => row.idleThreads > 0);
  const columns = useMemo(() => {
    const name = functionColumn<DelayCause>(definitions, palette, (row) => [row.region, row.regionIndex]);
    return [name, ...(view === 'function' ? [] : [rankColumn]), ...costColumns, ...(threaded ? [idleColumn] : [])];
  }, [definitions, palette, view, threaded]);
  const causes = useMemo(
    () => answer.data?.causes.filter((row) => withStartup || !row.startup) ?? [],
    [answer.data, withStartup],
  );
  const explain = ({ wait, regionIndex }: DelayCause) =>
    wait === NONE
      ? notify('It made nobody wait; it only left workers idle.')
      : attempt(() => askWhy(session, { wait, through: regionIndex }));

  const table = (report: DelayReport) => {
    if (report.unavailable) return <Empty title="Delay costs are not available">{report.unavailable}</Empty>;
    const controls = (
      <>
        <Segmented<View> label="Delay costs by" value={view} options={views} onChange={setView} />
        <span className="muted">{summaryOf(report)}</span>
        <Caveat reason={report.caveat} />
        {report.startup > 0 && view !== 'patterns' && (
          <Checkbox
            label={`List MPI_Init (${formatSeconds(report.startup)})`}
            value={withStartup}
            onChange={setWithStartup}
          />
        )}
      </>
    );
    const shared = { empty: EMPTY, children: controls };
    return view === 'patterns' ? (
      <DataTable
        key="patterns"
        label="Direct and indirect waits"
        rows={report.patterns}
        columns={patternColumns}
        sortBy="Waiting"
        {...shared}
      />
    ) : (
      <DataTable
        label="Delay costs"
        rows={causes}
        columns={columns}
        sortBy="Waiting caused"
        onRowClick={explain}
        {...shared}
      />
    );
  };
  return <Answered answer={answer}>{table}</Answered>;
}

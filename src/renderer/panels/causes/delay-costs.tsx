import { useMemo } from 'react';
import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import type { DelayCause, DelayReport, PatternCosts } from '../../../shared/query/causes/delay-costs';
import { secondsColumn } from '../../../shared/report/table';
import { delayCostsTable } from '../../../shared/sections/delay-costs';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { NONE } from '../../../shared/trace/definitions';
import { attempt, notify } from '../../store/app-store';
import { Checkbox, Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { Caveat, IgnoredFilter } from './caveat';
import { withFunctionColours } from './columns';
import { askWhy } from './trails';

const MOST_CAUSES = 20_000;

const views = [
  ['rankAndFunction', 'Causes'],
  ['function', 'By function'],
  ['patterns', 'Waits'],
] as const;

type View = (typeof views)[number][0];

const patternColumns: Column<PatternCosts>[] = [
  { title: 'Pattern', value: (row) => waitMetrics[row.pattern].label },
  { ...secondsColumn('Waiting', 'seconds', 'Summed over all threads'), bar: true },
  secondsColumn('Direct', 'direct', 'The thread that it waited for was still working'),
  secondsColumn('Indirect', 'indirect', 'The thread that it waited for was late because it had waited too'),
  secondsColumn('Propagating', 'propagating', 'The part that made other threads wait later'),
  secondsColumn('Terminal', 'terminal', 'The part that made no other thread wait'),
];

function summaryOf({ explained, unattributed, shutdown, omitted }: DelayReport): string {
  return [
    `${formatSeconds(explained)} of waiting in the whole trace`,
    `${formatSeconds(unattributed)} without a known cause`,
    omitted.count > 0 && `${formatSeconds(omitted.seconds)} from ${formatCount(omitted.count, 'smaller cause')}`,
    shutdown > 0 && `${formatSeconds(shutdown)} more in MPI_Finalize`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export default function DelayCosts({ session }: PanelProps) {
  const { definitions } = useTrace(session);
  const palette = usePalette(session);
  const [view, setView] = usePanelState<View>('view', 'rankAndFunction');
  const [withStartup, setWithStartup] = usePanelState('with start-up', false);
  const answer = useQuery(session, 'delayCosts', { by: view === 'patterns' ? 'function' : view, limit: MOST_CAUSES });
  const causes = useMemo(() => {
    const table = delayCostsTable(answer.data?.causes ?? [], { withStartup, byRank: view !== 'function' });
    return withFunctionColours(table, definitions, palette, (row) => row.regionIndex);
  }, [answer.data, withStartup, view, definitions, palette]);
  const explain = ({ wait, regionIndex }: DelayCause) =>
    wait === NONE
      ? notify('This function made no thread wait. It only left OpenMP workers without work.')
      : attempt(() => askWhy(session, { wait, through: regionIndex }));

  const table = (report: DelayReport) => {
    if (report.unavailable) return <Empty title="Delay costs are not available">{report.unavailable}</Empty>;
    const controls = (
      <>
        <Segmented<View> label="Delay costs by" value={view} options={views} onChange={setView} />
        <span className="muted">{summaryOf(report)}</span>
        <IgnoredFilter session={session} />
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
    const shared = { empty: causes.empty, children: controls };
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
      <DataTable {...causes} sortBy="Waiting caused" onRowClick={explain} {...shared} />
    );
  };
  return <Answered answer={answer}>{table}</Answered>;
}

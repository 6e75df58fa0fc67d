import { useMemo } from 'react';
import type { DeviceReport } from '../../../shared/analysis/device-time/device-time-layer';
import { kernelTimeTable } from '../../../shared/sections/devices';
import { formatSeconds } from '../../../shared/text/format';
import { Segmented } from '../../ui/controls';
import { DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import type { PanelProps } from '../panel';
import { leadToLongestCall } from '../profile/leads';

const views = [
  ['kernels', 'Kernels'],
  ['operators', 'Operators'],
  ['annotations', 'Annotations'],
] as const;

type View = (typeof views)[number][0];

function KernelTime({ session, report }: PanelProps & { report: DeviceReport }) {
  const [view, setView] = usePanelState<View>(
    'view',
    'kernels',
    views.map(([name]) => name),
  );
  const table = useMemo(() => kernelTimeTable(report, view), [report, view]);
  const { secondsWithoutOperator: without } = report.kernelTime;
  const rest = view === 'operators' && without > 0 ? `, and ${formatSeconds(without)} without an operator` : '';
  return (
    <DataTable
      key={view}
      {...table}
      sortBy="Kernel time"
      onRowClick={({ region }) => leadToLongestCall(session, { region })}
    >
      <Segmented<View> label="Kernel time by" value={view} options={views} onChange={setView} />
      <span className="muted">Whole run{rest}</span>
    </DataTable>
  );
}

export default function Kernels({ session }: PanelProps) {
  const answer = useQuery(session, 'deviceReport', {});
  return <Answered answer={answer}>{(report) => <KernelTime session={session} report={report} />}</Answered>;
}

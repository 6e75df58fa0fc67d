import { useMemo } from 'react';
import type { DeviceTime } from '../../../shared/analysis/device-time/device-time-layer';
import { idleReasons } from '../../../shared/analysis/device-time/idle-reasons';
import { maxOf, sumOf } from '../../../shared/base/lists';
import {
  deviceRows,
  idleLabels,
  idleTable,
  type SplitRow,
  splitTable,
  stepRows,
} from '../../../shared/sections/devices';
import { formatSeconds } from '../../../shared/text/format';
import type { Palette } from '../../../shared/view/palette';
import { Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { SeriesKey, StackedBar } from '../profile/stacked-bar';

const views = [
  ['devices', 'Devices'],
  ['steps', 'Steps'],
  ['idle', 'Why idle'],
] as const;

type View = (typeof views)[number][0];

/** The segments of each row's bar. */
function segmentsOf(view: View, palette: Palette): { label: string; colour: string; of(row: SplitRow): number }[] {
  if (view === 'idle')
    return idleReasons.map((reason, index) => ({
      label: idleLabels[reason][0],
      colour: reason === 'unknown' ? palette.neutral : `var(--series-${index + 1})`,
      of: (row) => row.idleReasons[reason],
    }));
  return [
    { label: 'Compute', colour: palette.group('GPU kernels'), of: (row) => row.compute },
    { label: 'Exposed communication', colour: palette.group('Communication'), of: (row) => row.exposedCommunication },
    { label: 'Exposed copies', colour: palette.group('I/O'), of: (row) => row.exposedCopy },
    { label: 'Idle', colour: palette.neutral, of: (row) => row.idle },
  ];
}

function tableOf(view: View, devices: DeviceTime[], palette: Palette) {
  const rows = view === 'steps' ? stepRows(devices) : deviceRows(devices);
  const table = view === 'idle' ? idleTable(rows) : splitTable('GPU time', view === 'steps' ? 'Step' : 'Device', rows);
  const keys = segmentsOf(view, palette).filter(({ of }) => rows.some((row) => of(row) > 0));
  const secondsOf = (row: SplitRow) => keys.map(({ of }) => of(row));
  // Devices and steps are each drawn to a scale of their own.
  const [longest, longestPart] = [rows, rows.flatMap(({ parts }) => parts)].map((some) =>
    maxOf(some.map((row) => sumOf(secondsOf(row)))),
  );
  const isTop = new Set(rows);
  const bar: Column<SplitRow> = {
    title: 'Parts',
    value: (row) => formatSeconds(sumOf(secondsOf(row))),
    render: (row) => <StackedBar seconds={secondsOf(row)} keys={keys} full={isTop.has(row) ? longest : longestPart} />,
  };
  return { keys, table: { ...table, columns: table.columns.toSpliced(1, 0, bar) } };
}

const keyOf = ({ key }: SplitRow) => key;
const partsOf = ({ parts }: SplitRow) => parts;

function Split({ session, devices }: PanelProps & { devices: DeviceTime[] }) {
  const trace = useTrace(session);
  const palette = usePalette(session);
  const [view, setView] = usePanelState<View>(
    'view',
    'devices',
    views.map(([name]) => name),
  );
  const { keys, table } = useMemo(() => tableOf(view, devices, palette), [view, devices, palette]);
  const show = ({ from, to, location }: SplitRow) =>
    session.reveal({ range: { from: trace.ticksAt(from), to: trace.ticksAt(to) }, location });
  return (
    <>
      <DataTable
        key={view}
        {...table}
        rowKey={keyOf}
        childrenOf={partsOf}
        expandedDepth={table.rows.length === 1 ? 1 : 0}
        onRowClick={show}
      >
        <Segmented<View> label="GPU time by" value={view} options={views} onChange={setView} />
        <span className="muted">Whole run</span>
      </DataTable>
      {keys.length > 0 && <SeriesKey keys={keys} />}
    </>
  );
}

export default function GpuTime({ session }: PanelProps) {
  const answer = useQuery(session, 'deviceReport', {});
  return <Answered answer={answer}>{({ devices }) => <Split session={session} devices={devices} />}</Answered>;
}

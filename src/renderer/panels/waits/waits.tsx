import { useMemo } from 'react';
import { type Distance, placementOf } from '../../../shared/analysis/waits/placement';
import { grouped } from '../../../shared/base/lists';
import type { MetricKey, MetricNode } from '../../../shared/query/waits/metric-tree';
import type { LocationShare, PathShare, WaitBreakdown } from '../../../shared/query/waits/wait-breakdown';
import { waitMetricColumn, waitTimeColumn } from '../../../shared/sections/waits';
import { shortName } from '../../../shared/text/short-names';
import { ROOT } from '../../../shared/trace/call-tree';
import { NONE } from '../../../shared/trace/definitions';
import type { Session } from '../../store/session';
import { FunctionName, Name, PanelBar, Select } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useSpan } from '../../ui/use-span';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { type SystemRow, systemTree } from './system-tree';

const distanceOptions: [Distance | 'any', string][] = [
  ['any', 'Any'],
  ['withinNode', 'Within a node'],
  ['betweenNodes', 'Between nodes'],
  ['betweenMachines', 'Between machines'],
];

const childrenOf = <Row extends { children: Row[] }>(row: Row) => row.children;
const withDescendants = (node: MetricNode): MetricNode[] => [node, ...node.children.flatMap(withDescendants)];

function showLongest(session: Session, { location, longest }: LocationShare): void {
  session.reveal({ location, range: longest ?? undefined });
  if (longest)
    session.store.setState({ selection: { kind: 'call', location, time: longest.from, depth: longest.depth } });
}

/** Three linked trees, as in Cube: what is chosen in one is broken down in the next. */
export default function Waits({ session }: PanelProps) {
  const { definitions } = useTrace(session);
  const palette = usePalette(session);
  const [scope, spanSwitch] = useSpan(session);
  const [metric, setMetric] = usePanelState<MetricKey>('metric', 'waiting');
  const [path, setPath] = usePanelState('call path', ROOT);
  const [distance, setDistance] = usePanelState<Distance | 'any'>('distance', 'any');
  const placement = useMemo(() => placementOf(definitions), [definitions]);
  const answer = useQuery(session, 'waitBreakdown', {
    ...scope,
    metric,
    path,
    distance: distance === 'any' ? null : distance,
  });
  const { paths, locations } = answer.data ?? {};
  const callees = useMemo(() => grouped(paths?.keys() ?? [], (index) => paths?.[index].parent ?? NONE), [paths]);
  const ranks = useMemo(() => systemTree(definitions, placement, locations ?? []), [definitions, placement, locations]);

  const show = ({ metrics, paths, path: shownPath }: WaitBreakdown) => {
    const chosen = metrics.flatMap(withDescendants).find(({ key }) => key === metric) ?? metrics[1];
    const chosenPath = paths.find((row) => row.path === shownPath);
    const amounts = <Row extends { seconds: number | null }>(
      whole: number | null | undefined,
      hint: string,
    ): Column<Row>[] => [
      { ...waitTimeColumn, colour: () => palette.wait },
      {
        title: 'Share',
        value: (row) => (row.seconds === null || !whole ? null : row.seconds / whole),
        unit: 'share',
        width: 68,
        hint,
      },
    ];
    const marked = (name: string, isChosen: boolean, title?: string) =>
      isChosen ? (
        <strong className="name" title={title ?? name}>
          {shortName(name)}
        </strong>
      ) : (
        <Name title={title ?? name}>{shortName(name)}</Name>
      );
    const calleesOf = (parent: number) => callees.get(parent)?.map((index) => paths[index]) ?? [];
    const nothing = chosen.seconds === null ? `Not available. ${chosen.note}` : `${chosen.label}: none here.`;
    return (
      <>
        <div className="split">
          <DataTable<MetricNode>
            label="Wait metrics"
            rows={metrics}
            columns={[
              {
                ...waitMetricColumn,
                render: (row) => marked(row.label, row === chosen, row.note),
              },
              ...amounts<MetricNode>(metrics[0].seconds, 'Of all time'),
            ]}
            rowKey={(row) => row.key}
            childrenOf={childrenOf}
            expandedDepth={2}
            empty={nothing}
            onRowClick={(row) => setMetric(row.key)}
          >
            {spanSwitch}
          </DataTable>
          <DataTable<PathShare>
            label="Waits by call path"
            rows={calleesOf(NONE)}
            columns={[
              { title: 'Call path', value: (row) => row.name, render: (row) => marked(row.name, row === chosenPath) },
              ...amounts<PathShare>(chosen.seconds, 'Of the chosen metric'),
            ]}
            rowKey={(row) => row.path}
            childrenOf={(row) => calleesOf(row.path)}
            expandedDepth={metric === 'time' ? 3 : Infinity}
            sortBy="Time"
            empty={nothing}
            onRowClick={(row) => setPath(row.path)}
          >
            <Name>{chosen.label}</Name>
          </DataTable>
          <DataTable<SystemRow>
            label="Waits by rank"
            rows={chosenPath ? ranks : []}
            columns={[
              { title: 'Rank', value: (row) => row.name },
              ...amounts<SystemRow>(chosenPath?.seconds, 'Of the chosen call path'),
            ]}
            rowKey={(row) => row.key}
            childrenOf={childrenOf}
            empty={nothing}
            onRowClick={(row) => showLongest(session, row.worst)}
          >
            {new Set(placement?.nodes).size > 1 ? (
              <Select<typeof distance>
                label="Distance"
                value={distance}
                options={distanceOptions}
                onChange={setDistance}
              />
            ) : (
              <FunctionName>{chosenPath?.name ?? ''}</FunctionName>
            )}
          </DataTable>
        </div>
        <PanelBar>
          <span className="muted">{chosen.note}</span>
        </PanelBar>
      </>
    );
  };
  return <Answered answer={answer}>{show}</Answered>;
}

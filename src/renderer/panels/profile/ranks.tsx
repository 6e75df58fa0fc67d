import { useMemo } from 'react';
import { sumOf } from '../../../shared/base/lists';
import type { RankSummary } from '../../../shared/query/profile/rank-summary';
import { formatSeconds } from '../../../shared/text/format';
import type { Definitions, Rank } from '../../../shared/trace/definitions';
import type { LegendEntry } from '../../ui/chart-export';
import { Select } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToRanks } from './leads';
import { keyOfSeries, NOTHING_RAN, nameRanks, useProfileScope } from './parts';
import { SeriesKey, StackedBar } from './stacked-bar';

const NO_CLUSTERS = 0;
const clusterCounts = [
  ...[2, 4, 8, 16, 32].map((most) => [most, `at most ${most}`] as const),
  [NO_CLUSTERS, 'none'] as const,
];

/** A rank, or a cluster with the means of its ranks. */
interface Row {
  name: string;
  ranks: Rank[];
  seconds: Float64Array;
  members: Row[];
}

function tableOf(
  definitions: Definitions,
  { series, ranks, seconds, clusters }: RankSummary,
  keys: LegendEntry[],
  clustered: boolean,
) {
  const singles = ranks.map(
    (rank, row): Row => ({
      name: nameRanks(definitions, [rank]),
      ranks: [rank],
      seconds: seconds.subarray(row * series.length, (row + 1) * series.length),
      members: [],
    }),
  );
  const clusterOf = (rows: number[]): Row => {
    const members = rows.toSorted((a, b) => a - b).map((row) => singles[row]);
    if (members.length === 1) return members[0];
    const own = members.map((member) => member.ranks[0]);
    const means = Float64Array.from(series, (_, at) => sumOf(members, (row) => row.seconds[at]) / own.length);
    return { name: nameRanks(definitions, own), ranks: own, seconds: means, members };
  };
  const full = singles.reduce((most, row) => Math.max(most, sumOf(row.seconds)), 0);
  const columns: Column<Row>[] = [
    { title: 'Ranks', value: (row) => row.name, width: 190 },
    ...(clustered ? [{ title: 'Count', value: (row: Row) => row.ranks.length, unit: 'number' as const }] : []),
    {
      title: 'Exclusive time by function',
      hint: 'Summed over the threads of a rank. A cluster of ranks shows their mean',
      value: (row) => formatSeconds(sumOf(row.seconds)),
      render: (row) => <StackedBar seconds={row.seconds} keys={keys} full={full} />,
    },
    ...[...new Set(series.map(({ group }) => group))].map(
      (group): Column<Row> => ({
        title: group,
        unit: 'seconds',
        value: (row) => series.reduce((total, own, at) => (own.group === group ? total + row.seconds[at] : total), 0),
      }),
    ),
  ];
  return { columns, rows: series.length === 0 ? [] : clustered ? clusters.map(clusterOf) : singles };
}

const keyOf = (row: Row) => row.name;
const membersOf = (row: Row) => row.members;

export default function Ranks({ session }: PanelProps) {
  const { definitions } = useTrace(session);
  const palette = usePalette(session);
  const [clusters, setClusters] = usePanelState('clusters', 8);
  const answer = useQuery(session, 'rankSummary', { ...useProfileScope(session), clusters: Math.max(1, clusters) });
  const table = useMemo(() => {
    if (!answer.data) return undefined;
    const keys = answer.data.series.map((series) => keyOfSeries(series, definitions.regions, palette));
    return { keys, ...tableOf(definitions, answer.data, keys, clusters !== NO_CLUSTERS) };
  }, [answer.data, clusters, definitions, palette]);
  return (
    <Answered answer={{ ...answer, data: table }}>
      {({ rows, columns, keys }) => (
        <>
          <DataTable
            label="Ranks"
            rows={rows}
            columns={columns}
            rowKey={keyOf}
            childrenOf={membersOf}
            expandedDepth={rows.length === 1 ? 1 : 0}
            empty={NOTHING_RAN}
            onRowClick={(row) => leadToRanks(session, row.ranks)}
          >
            <Select<number> label="Clusters" value={clusters} options={clusterCounts} onChange={setClusters} />
          </DataTable>
          {keys.length > 0 && <SeriesKey keys={keys} />}
        </>
      )}
    </Answered>
  );
}

import { useMemo } from 'react';
import { sumOf } from '../../../shared/base/lists';
import { formatSeconds } from '../../../shared/text/format';
import { groups } from '../../../shared/view/palette';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToLocation, leadToRanks } from './leads';
import { useProfileScope } from './parts';
import { StackedBar } from './stacked-bar';
import { type SystemRow, systemRows } from './system-rows';

const keyOf = (row: SystemRow) => row.key;
const childrenOf = (row: SystemRow) => row.children;
const totalOf = (row: SystemRow) => sumOf(row.seconds);

const MOST_ROWS_AT_FIRST = 40;

function levelsThatFit(roots: SystemRow[]): number {
  let levels = 0;
  for (
    let rows = roots.flatMap(childrenOf);
    rows.length > 0 && rows.length <= MOST_ROWS_AT_FIRST;
    rows = rows.flatMap(childrenOf)
  )
    levels++;
  return Math.max(1, levels);
}

export default function System({ session }: PanelProps) {
  const { definitions } = useTrace(session);
  const palette = usePalette(session);
  const scope = useProfileScope(session);
  const answer = useQuery(session, 'groupTimes', scope);
  const table = useMemo(() => {
    if (!answer.data) return undefined;
    const rows = systemRows(definitions, scope.ranks, answer.data);
    const keys = groups.map((group) => ({ label: group, colour: palette.group(group) }));
    const columns: Column<SystemRow>[] = [
      { title: 'Name', value: (row) => row.name },
      { title: 'Kind', value: (row) => row.kind, width: 90 },
      { title: 'Ranks', value: (row) => row.ranks.length, unit: 'number' },
      {
        title: 'Shares of its time',
        value: (row) => formatSeconds(totalOf(row)),
        render: (row) => <StackedBar seconds={row.seconds} keys={keys} full={totalOf(row)} />,
      },
      ...groups.flatMap((title, group): Column<SystemRow>[] =>
        rows.some((row) => row.seconds[group] > 0)
          ? [{ title, value: (row) => row.seconds[group], unit: 'seconds' }]
          : [],
      ),
    ];
    return { rows, columns };
  }, [answer.data, definitions, scope.ranks, palette]);
  return (
    <Answered answer={{ ...answer, data: table }}>
      {({ rows, columns }) => (
        <DataTable
          label="System tree"
          rows={rows}
          columns={columns}
          rowKey={keyOf}
          childrenOf={childrenOf}
          expandedDepth={levelsThatFit(rows)}
          empty="The rank filter hides all ranks."
          onRowClick={({ location, ranks }) =>
            location === undefined ? leadToRanks(session, ranks) : leadToLocation(session, location)
          }
        >
          {definitions.system.length === 0 && (
            <span className="muted">The trace does not say where its ranks ran.</span>
          )}
        </DataTable>
      )}
    </Answered>
  );
}

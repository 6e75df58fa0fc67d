import { useMemo } from 'react';
import { type Both, both } from '../../../shared/analysis/compare/names';
import type { FunctionChange } from '../../../shared/query/compare/functions';
import { changeOf, formatChange, formatRelativeChange, namesOf } from '../../../shared/query/compare/wording';
import { type Column, DataTable } from '../../ui/data-table';
import { bothColumns, changeColumn, type PageProps } from './columns';

const nameColumn: Column<FunctionChange> = { title: 'Function', value: namesOf };
const callColumns = bothColumns<FunctionChange>('Calls', 'number', (row) => row.calls);
const shareOf = ({ exclusive }: FunctionChange) => (exclusive[0] > 0 ? changeOf(exclusive) / exclusive[0] : null);

const waitingChange = ({ waiting: [a, b] }: FunctionChange) => (a === null || b === null ? null : b - a);

const columns: Column<FunctionChange>[] = [
  nameColumn,
  ...bothColumns<FunctionChange>('Exclusive', 'seconds', (row) => row.exclusive),
  changeColumn((row) => row.exclusive),
  {
    title: 'Relative',
    unit: 'share',
    value: shareOf,
    render: (row) => <span>{row.exclusive[0] > 0 ? formatRelativeChange(shareOf(row) ?? 0) : 'new'}</span>,
  },
  {
    title: 'Of it waiting',
    unit: 'seconds',
    hint: 'The change of the time that the function spent waiting for others',
    value: waitingChange,
    render: (row) => {
      const change = waitingChange(row);
      return <span>{change === null ? 'n/a' : formatChange(change)}</span>;
    },
  },
  ...callColumns,
];

/** With different numbers of ranks, sums say little. */
function perRank(row: FunctionChange, ranks: Both<number>): FunctionChange {
  const mean = (sums: Both<number>) => both((side) => sums[side] / ranks[side]);
  const waiting = both((side) => row.waiting[side] && row.waiting[side] / ranks[side]);
  return { ...row, exclusive: mean(row.exclusive), calls: mean(row.calls), waiting };
}

export function Functions({ comparison: { regions, ranks }, choice }: PageProps) {
  const isMean = ranks[0] !== ranks[1];
  const rows = useMemo(() => {
    if (!isMean) return regions;
    const size = ({ exclusive }: FunctionChange) => Math.abs(changeOf(exclusive));
    return regions.map((row) => perRank(row, ranks)).sort((a, b) => size(b) - size(a));
  }, [regions, ranks, isMean]);
  return (
    <DataTable label="Differences by function" rows={rows} columns={columns} empty="Neither run calls a function.">
      {choice}
      <span className="muted">{isMean ? 'Means per rank' : 'Sums over all ranks'}</span>
    </DataTable>
  );
}

const unpairedColumns: Column<FunctionChange>[] = [
  nameColumn,
  {
    title: 'Why',
    value: ({ names }) =>
      names.includes(null) ? `Only ${names[0] === null ? 'B' : 'A'} has it` : 'Extra calls, or another order',
  },
  ...bothColumns<FunctionChange>('Without partner in', 'number', (row) => row.unpaired),
  ...callColumns,
];

export function Unpaired({ comparison: { regions, unavailable, unpairedLocations }, choice }: PageProps) {
  const rows = useMemo(() => regions.filter(({ unpaired }) => unpaired?.some(Boolean)), [regions]);
  return (
    <DataTable
      label="Calls without a partner"
      rows={rows}
      columns={unpairedColumns}
      empty={unavailable.calls ?? 'Every call has a partner.'}
    >
      {choice}
      {unpairedLocations.some(Boolean) && (
        <span className="muted">
          Whole rows without one: {unpairedLocations[0]} in A, {unpairedLocations[1]} in B
        </span>
      )}
    </DataTable>
  );
}

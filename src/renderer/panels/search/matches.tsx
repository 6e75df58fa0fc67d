import { useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Column } from '../../../shared/report/table';
import type { Match } from '../../../shared/search/matches';
import { type MatchOrder, matchAt } from '../../../shared/search/sorted-matches';
import { type FoundCall, matchColumns } from '../../../shared/sections/matches';
import { formatNumber } from '../../../shared/text/format';
import { DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import type { Sort } from '../../ui/table-grid';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showMatch } from './stepping';

const MOST_LISTED = 10_000;

const columns: Column<FoundCall & { match: Match }>[] = matchColumns(1);
const orders: Record<string, MatchOrder['by']> = {
  Function: 'name',
  Rank: 'rank',
  Start: 'start',
  Duration: 'duration',
};

export default function Matches({ session }: PanelProps) {
  const text = useStore(session.store, (state) => state.search);
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const [sort, setSort] = useState<Sort>({ title: 'Start', descending: false });
  const search = { text, ranks, order: { by: orders[sort.title], descending: sort.descending } };
  const answer = useQuery(session, 'search', text ? { ...search, limit: MOST_LISTED } : null);
  const { definitions, rankNumber, seconds, secondsAt } = useTrace(session);
  const rowOf = useMemo(
    () => (match: Match) => ({
      match,
      name: definitions.regions[match.region].name,
      rank: rankNumber(definitions.locations[match.location].rank),
      start: secondsAt(match.start),
      seconds: seconds(match.ticks),
    }),
    [definitions, rankNumber, seconds, secondsAt],
  );
  const rows = useMemo(() => answer.data?.matches.map(rowOf) ?? [], [answer.data, rowOf]);
  const fetchAll = async () => {
    const all = await session.query('allMatches', search);
    return { length: all.length, at: (row: number) => rowOf(matchAt(all, row)) };
  };

  if (!text) return <Empty>Search for calls in the box above the timeline, such as MPI_Wait dur&gt;1ms.</Empty>;
  return (
    <Answered answer={answer}>
      {({ count, note }) => (
        <DataTable
          label="Matches"
          rows={rows}
          columns={columns}
          empty={note ?? 'No call meets all the conditions.'}
          source={{ sort, onSort: setSort, fetchAll: count > rows.length ? fetchAll : null }}
          onRowClick={({ match }) => showMatch(session, match)}
        >
          {count > rows.length && (
            <span className="muted">
              The first {formatNumber(rows.length)} of {formatNumber(count)} in this order. The CSV file has all.
            </span>
          )}
        </DataTable>
      )}
    </Answered>
  );
}

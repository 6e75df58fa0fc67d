import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Column } from '../../../shared/report/table';
import type { Match } from '../../../shared/search/matches';
import { type MatchOrder, matchAt } from '../../../shared/search/sorted-matches';
import { type FoundCall, matchColumns, threadOf } from '../../../shared/sections/matches';
import { formatNumber } from '../../../shared/text/format';
import { attempt } from '../../store/app-store';
import { DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import type { Sort } from '../../ui/table-grid';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { goToMatch } from './stepping';
import { useSearchedRanks } from './use-searched-ranks';

const MOST_LISTED = 10_000;

const orders: Record<string, MatchOrder['by']> = {
  Function: 'name',
  Rank: 'rank',
  Thread: 'rank',
  Start: 'start',
  Duration: 'duration',
};

export default function Matches({ session }: PanelProps) {
  const text = useStore(session.store, (state) => state.search);
  const ranks = useSearchedRanks(session);
  const [sort, setSort] = usePanelState<Sort>(
    'sort',
    { title: 'Start', descending: false },
    ({ title }) => title in orders,
  );
  const search = { text, ranks, order: { by: orders[sort.title], descending: sort.descending } };
  const answer = useQuery(session, 'search', text ? { ...search, limit: MOST_LISTED } : null);
  const { definitions, rankNumber, seconds, secondsAt } = useTrace(session);
  const rowOf = useMemo(
    () => (match: Match) => ({
      match,
      name: definitions.regions[match.region].name,
      rank: rankNumber(definitions.locations[match.location].rank),
      thread: threadOf(definitions, match.location),
      start: secondsAt(match.start),
      seconds: seconds(match.ticks),
    }),
    [definitions, rankNumber, seconds, secondsAt],
  );
  const columns = useMemo(
    (): Column<FoundCall & { match: Match }>[] =>
      matchColumns(1, definitions.locations.length > definitions.processes.length),
    [definitions],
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
          onRowClick={({ match }) => attempt(() => goToMatch(session, match))}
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

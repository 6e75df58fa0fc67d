import { useMemo } from 'react';
import { useStore } from 'zustand';
import { formatMoment } from '../../../shared/scene/axis';
import type { Match } from '../../../shared/search/matches';
import { formatNumber } from '../../../shared/text/format';
import { rankNumber } from '../../../shared/trace/rank-numbers';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showMatch } from './stepping';

const MOST_LISTED = 10_000;

export default function Matches({ session }: PanelProps) {
  const text = useStore(session.store, (state) => state.search);
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const answer = useQuery(session, 'search', text ? { text, ranks, limit: MOST_LISTED } : null);
  const { definitions, seconds, secondsAt } = useTrace(session);
  const columns = useMemo(
    (): Column<Match>[] => [
      { title: 'Function', value: ({ region }) => definitions.regions[region].name },
      {
        title: 'Rank',
        value: ({ location }) => rankNumber(definitions, definitions.locations[location].rank),
        unit: 'index',
      },
      {
        title: 'Start',
        value: ({ start }) => secondsAt(start),
        render: ({ start }) => formatMoment(secondsAt(start), 1e-6, 1),
        width: 120,
        unit: 'seconds',
      },
      { title: 'Duration', value: ({ ticks }) => seconds(ticks), unit: 'seconds', bar: true },
    ],
    [definitions, seconds, secondsAt],
  );
  if (!text) return <Empty>Search for calls in the box above the timeline, such as MPI_Wait dur&gt;1ms.</Empty>;
  return (
    <Answered answer={answer}>
      {({ count, matches, note }) => (
        <DataTable
          label="Matches"
          rows={matches}
          columns={columns}
          empty={note ?? 'No call meets all the conditions.'}
          onRowClick={(match) => showMatch(session, match)}
        >
          {count > matches.length && (
            <span className="muted">
              The first {formatNumber(matches.length)} of {formatNumber(count)}
            </span>
          )}
        </DataTable>
      )}
    </Answered>
  );
}

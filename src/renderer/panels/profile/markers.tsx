import { useMemo } from 'react';
import type { QueryResult } from '../../../shared/query/registry/queries';
import { NONE } from '../../../shared/trace/definitions';
import { Checkbox } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import { formatMoment } from '../details/heading';
import { needingEvents } from './parts';

type Row = QueryResult<'markersIn'>[number];

export default needingEvents(function Markers({ session }) {
  const trace = useTrace(session);
  const { range, ranks } = useScope(session);
  const [inView, setInView] = usePanelState('in view', false);
  const answer = useQuery(session, 'markersIn', inView ? { range, ranks } : { ranks });
  const columns = useMemo(
    (): Column<Row>[] => [
      { title: 'Marker', value: (row) => row.text },
      { title: 'Category', value: (row) => row.category, width: 160 },
      {
        title: 'Where',
        value: ({ location }) => (location === NONE ? 'All ranks' : trace.locationName(location)),
        width: 160,
      },
      {
        title: 'Time',
        value: (row) => trace.secondsAt(row.time),
        unit: 'seconds',
        width: 130,
        render: (row) => formatMoment(row.time, trace),
      },
      { title: 'Duration', value: (row) => trace.seconds(row.duration), unit: 'seconds' },
    ],
    [trace],
  );
  if (trace.definitions.markers.length === 0)
    return <Empty>The trace holds no markers. To mark places of your own, use bookmarks.</Empty>;

  const lead = ({ time, duration, location }: Row) => {
    // A moment has no length to zoom to, so the view keeps its width.
    const reach = duration > 0 ? 0 : (range.to - range.from) / 2.6;
    const place = { from: time, to: time + duration };
    session.store.setState({ cursor: time, selection: duration > 0 ? { kind: 'range', range: place } : null });
    session.reveal({
      range: { from: place.from - reach, to: place.to + reach },
      location: location === NONE ? undefined : location,
    });
  };
  return (
    <Answered answer={answer}>
      {(rows) => (
        <DataTable
          label="Markers"
          rows={rows}
          columns={columns}
          rowKey={(row) => row.index}
          empty={`No marker lies on the shown ranks${inView ? ' in this range' : ''}.`}
          onRowClick={lead}
        >
          <Checkbox label="Only those in view" value={inView} onChange={setInView} />
        </DataTable>
      )}
    </Answered>
  );
});

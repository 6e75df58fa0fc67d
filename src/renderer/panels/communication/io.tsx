import { useMemo } from 'react';
import { formatCount } from '../../../shared/format';
import type { IoSummary } from '../../../shared/query/communication/io-summary';
import type { OperationTotals } from '../../../shared/query/communication/operation-sums';
import { RecordKind } from '../../../shared/trace/tables';
import { Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import { leadToStretch } from '../profile/leads';
import { needingEvents } from '../profile/parts';
import { useChoice } from '../profile/use-choice';
import { rateColumn } from './measures';
import { operationColumns, operationKey } from './operation-columns';

export default needingEvents(function FileIo({ session }) {
  const trace = useTrace(session);
  const [by, setBy] = useChoice<IoSummary['by']>(session, 'io by', 'file');
  const answer = useQuery(session, 'ioSummary', { ...useScope(session), by });
  const answeredBy = answer.data?.by;
  const columns = useMemo((): Column<OperationTotals>[] => {
    const pathOf = (row: OperationTotals) => trace.definitions.strings[row.subject] || 'Unnamed file';
    // Paths differ at their ends, which is what a narrow column cuts off.
    const renderFile = (row: OperationTotals) => (
      <span className="name" title={pathOf(row)}>
        {pathOf(row).split('/').at(-1)} <span className="faint">{pathOf(row).replace(/[^/]*$/, '')}</span>
      </span>
    );
    return [
      answeredBy === 'file'
        ? { title: 'File', value: pathOf, render: renderFile }
        : { title: 'Rank', value: (row) => `Rank ${row.subject}` },
      { title: 'Operation', value: (row) => (row.kind === RecordKind.read ? 'Read' : 'Write'), width: 90 },
      ...operationColumns(trace, 'Volume'),
      rateColumn((row) => row.bytes / row.seconds),
    ];
  }, [trace, answeredBy]);
  return (
    <Answered answer={answer}>
      {({ rows, unfinished, recorded }) =>
        recorded ? (
          <DataTable
            label="File operations"
            rows={rows}
            columns={columns}
            rowKey={operationKey}
            sortBy="Time"
            empty="No read or write began on the shown ranks in this range."
            onRowClick={({ longest }) => leadToStretch(session, longest.location, longest)}
          >
            <Segmented<typeof by>
              label="Sum by"
              value={by}
              options={[
                ['file', 'File'],
                ['rank', 'Rank'],
              ]}
              onChange={setBy}
            />
            {unfinished > 0 && (
              <span className="muted">{formatCount(unfinished, 'more operation')} never completed.</span>
            )}
          </DataTable>
        ) : (
          <Empty>
            The trace records no reads or writes. Score-P records those of MPI-IO, and with --io=posix those of POSIX.
            The time in I/O functions is in the Functions panel.
          </Empty>
        )
      }
    </Answered>
  );
});

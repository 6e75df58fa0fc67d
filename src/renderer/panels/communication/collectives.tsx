import { useMemo } from 'react';
import type { OperationTotals } from '../../../shared/query/communication/operation-sums';
import { collectiveOperations } from '../../../shared/trace/tables';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import { leadToStretch } from '../profile/leads';
import { needingEvents } from '../profile/parts';
import { useMessageScope } from './measures';
import { distinctNames, operationColumns, operationKey } from './operation-columns';

/** "reduceScatter" gives "Reduce scatter". */
function titleOf(operation = 'unknown'): string {
  return operation[0].toUpperCase() + operation.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

export default needingEvents(function Collectives({ session }) {
  const trace = useTrace(session);
  const columns = useMemo((): Column<OperationTotals>[] => {
    const names = distinctNames(trace.definitions.communicators, 'Communicator');
    return [
      { title: 'Operation', value: (row) => titleOf(collectiveOperations[row.kind]) },
      { title: 'Communicator', value: (row) => names[row.subject] ?? null },
      ...operationColumns(trace, 'Sent'),
    ];
  }, [trace]);
  return (
    <Answered answer={useQuery(session, 'collectiveSummary', useMessageScope(session))}>
      {(rows) => (
        <DataTable
          label="Collectives"
          rows={rows}
          columns={columns}
          rowKey={operationKey}
          sortBy="Time"
          empty="The shown ranks began no collective operation in this range, or the filters hide all of them."
          onRowClick={({ longest }) => leadToStretch(session, longest.location, longest)}
        />
      )}
    </Answered>
  );
});

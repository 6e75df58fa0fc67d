import { type ComponentType, type ReactNode, useMemo } from 'react';
import type { OperationTotals } from '../../../shared/query/communication/operation-sums';
import type { TransferSummary } from '../../../shared/query/communication/transfer-summary';
import { formatCount } from '../../../shared/text/format';
import type { Definitions } from '../../../shared/trace/definitions';
import { Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToStretch } from '../profile/leads';
import { needingEvents } from '../profile/parts';
import { rateColumn } from './measures';
import { operationColumns, operationKey } from './operation-columns';

interface Transfers {
  query: 'ioSummary' | 'oneSidedSummary';
  label: string;
  /** By `RecordKind`. */
  kinds: Record<number, string>;
  subjectColumn(definitions: Definitions): Column<OperationTotals>;
  /** Why a trace may have none. */
  notRecorded: ReactNode;
}

export function transferPanel({
  query,
  label,
  kinds,
  subjectColumn,
  notRecorded,
}: Transfers): ComponentType<PanelProps> {
  return needingEvents(function TransferPanel({ session }) {
    const trace = useTrace(session);
    const [by, setBy] = usePanelState<TransferSummary['by']>('by', 'subject');
    const answer = useQuery(session, query, { ...useScope(session), by });
    const answeredBy = answer.data?.by;
    const subject = useMemo(() => subjectColumn(trace.definitions), [trace]);
    const columns = useMemo(
      (): Column<OperationTotals>[] => [
        answeredBy === 'subject' ? subject : { title: 'Rank', value: (row) => `Rank ${trace.rankNumber(row.subject)}` },
        { title: 'Operation', value: (row) => kinds[row.kind], width: 90 },
        ...operationColumns(trace, 'Volume'),
        rateColumn((row) => row.bytes / row.seconds),
      ],
      [trace, subject, answeredBy],
    );
    if (answer.data?.recorded === false) return <Empty>{notRecorded}</Empty>;
    return (
      <Answered answer={answer}>
        {({ rows, unfinished }) => (
          <DataTable
            label={label}
            rows={rows}
            columns={columns}
            rowKey={operationKey}
            sortBy="Time"
            empty="The shown ranks began no transfer in this range. Transfers that never completed are not counted."
            onRowClick={({ longest }) => leadToStretch(session, longest.location, longest)}
          >
            <Segmented<typeof by>
              label="Sum by"
              value={by}
              options={[
                ['subject', subject.title],
                ['rank', 'Rank'],
              ]}
              onChange={setBy}
            />
            {unfinished > 0 && (
              <span className="muted">{formatCount(unfinished, 'more transfer')} never completed.</span>
            )}
          </DataTable>
        )}
      </Answered>
    );
  });
}

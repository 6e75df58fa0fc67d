import { useStore } from 'zustand';
import type { MessageTotals } from '../../../shared/query/communication/message-sums';
import type { MessageScope } from '../../../shared/query/communication/messages';
import { formatBytes, formatNumber, formatSeconds } from '../../../shared/text/format';
import type { Session } from '../../store/session';
import type { Column } from '../../ui/data-table';
import { useScope } from '../../ui/use-trace';

export const NO_MESSAGES =
  'The shown ranks sent each other no point-to-point message in this range, or the filters hide all of them.';

/** The visible range, the rank filter and the message filter. */
export function useMessageScope(session: Session): Required<MessageScope> {
  return { ...useScope(session), filter: useStore(session.store, (state) => state.view.messageFilter) };
}

const formatRate = (bytesPerSecond: number) => `${formatBytes(bytesPerSecond)}/s`;

const formats = { number: formatNumber, bytes: formatBytes, seconds: formatSeconds, rate: formatRate };

interface Measure {
  unit: keyof typeof formats;
  /** Not finite where no message has a transfer time. */
  of(totals: MessageTotals, row: number): number;
}

export const measures = {
  Messages: { unit: 'number', of: ({ messages }, row) => messages[row] },
  Volume: { unit: 'bytes', of: ({ bytes }, row) => bytes[row] },
  'Mean size': { unit: 'bytes', of: ({ bytes, messages }, row) => bytes[row] / messages[row] },
  'Total time': { unit: 'seconds', of: ({ seconds }, row) => seconds[row] },
  'Least time': { unit: 'seconds', of: ({ shortest }, row) => shortest[row] },
  'Mean time': { unit: 'seconds', of: ({ seconds, timed }, row) => seconds[row] / timed[row] },
  'Most time': { unit: 'seconds', of: ({ longest }, row) => longest[row] },
  Rate: { unit: 'rate', of: ({ timedBytes, seconds }, row) => timedBytes[row] / seconds[row] },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof measures;

export const formatOf = (name: MeasureName) => formats[measures[name].unit];

const finite = (value: number) => (Number.isFinite(value) ? value : null);

export function rateColumn<Row>(rateOf: (row: Row) => number): Column<Row> {
  return {
    title: 'Bytes/s',
    unit: 'number',
    width: 100,
    hint: 'The volume divided by the summed time',
    value: (row) => finite(rateOf(row)),
    render: (row) => (Number.isFinite(rateOf(row)) ? formatRate(rateOf(row)) : 'n/a'),
  };
}

/** For a table whose rows are the row numbers of `totals`. */
export function measureColumn(totals: MessageTotals, title: MeasureName): Column<number> {
  const { unit, of } = measures[title];
  if (unit === 'rate') return rateColumn((row) => of(totals, row));
  return { title, unit, value: (row) => finite(of(totals, row)) };
}

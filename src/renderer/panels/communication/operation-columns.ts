import type { OperationTotals } from '../../../shared/query/communication/operation-sums';
import type { Column } from '../../ui/data-table';
import type { TraceFacts } from '../../ui/use-trace';

export const operationKey = ({ kind, subject }: OperationTotals) => `${kind} ${subject}`;

export function operationColumns({ seconds }: TraceFacts, volume: string): Column<OperationTotals>[] {
  return [
    {
      title: 'Count',
      value: (row) => row.operations,
      unit: 'number',
      hint: 'An operation counts once for each rank that takes part',
    },
    { title: volume, value: (row) => row.bytes, unit: 'bytes', bar: true },
    {
      title: 'Time',
      value: (row) => row.seconds,
      unit: 'seconds',
      bar: true,
      hint: 'The time from start to completion, summed over the operations',
    },
    { title: 'Longest', value: ({ longest }) => seconds(longest.to - longest.from), unit: 'seconds' },
  ];
}

/** The names of communicators or windows. Those that the trace does not tell apart get their numbers. */
export function distinctNames(items: { name: string }[], noun: string): string[] {
  const counts = new Map<string, number>();
  for (const { name } of items) counts.set(name, (counts.get(name) ?? 0) + 1);
  return items.map(({ name }, index) => (name && counts.get(name) === 1 ? name : `${name || noun} #${index}`));
}

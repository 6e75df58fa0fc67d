import { sumOf } from '../base/lists';
import { type Section, table } from '../report/report';
import type { Column } from '../report/table';
import { functionColumn } from './columns';

/** Seconds, or a profile's other metric, summed over locations. */
interface Totals {
  calls: number;
  inclusive: number;
  exclusive: number;
}

type AmountColumn = (title: string, value: (row: Totals) => number | null) => Column<Totals>;

const inSeconds: AmountColumn = (title, value) => ({ title, value, unit: 'seconds' });

export const callsColumn: Column<Totals> = {
  title: 'Calls',
  value: (row) => row.calls,
  unit: 'number',
  width: 96,
  hint: 'The number of calls that began in the measured time',
};

export function amountColumns(rows: readonly Totals[], amount = inSeconds): Column<Totals>[] {
  const total = sumOf(rows, ({ exclusive }) => exclusive);
  return [
    {
      ...amount('Exclusive', (row) => row.exclusive),
      bar: true,
      hint: 'Without the functions that it calls, summed over ranks',
    },
    { title: 'Share', value: (row) => (total ? row.exclusive / total : null), unit: 'share', width: 92 },
    {
      ...amount('Inclusive', (row) => row.inclusive),
      bar: true,
      hint: 'With the functions that it calls, summed over ranks',
    },
  ];
}

export function profileSection(rows: (Totals & { name: string })[], top: number): Section {
  const columns = [functionColumn<(typeof rows)[number]>(({ name }) => name), ...amountColumns(rows), callsColumn];
  const empty = 'No function was running in this part of the trace.';
  return { title: 'Time by function', blocks: [table({ label: 'Functions', rows, columns, empty }, top)] };
}

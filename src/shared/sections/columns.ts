import type { Column } from '../report/table';
import type { RankNumber } from '../trace/definitions';

export function functionColumn<Row>(nameOf: (row: Row) => string | null, title = 'Function'): Column<Row> {
  return { title, value: nameOf, isName: true };
}

export const rankColumn: Column<{ rank: RankNumber }> = {
  title: 'Rank',
  value: ({ rank }) => rank,
  unit: 'index',
  width: 56,
};

import { type Table, withColumns } from '../../../shared/report/table';
import type { Definitions, RegionIndex } from '../../../shared/trace/definitions';
import type { Palette } from '../../../shared/view/palette';

/** Puts each function's colour in the timeline before its name. */
export function withFunctionColours<Row>(
  table: Table<Row>,
  { regions }: Definitions,
  palette: Palette,
  regionOf: (row: Row) => RegionIndex,
): Table<Row> {
  const colour = (row: Row) => {
    const region = regions[regionOf(row)];
    return region ? palette.region(region) : 'transparent';
  };
  return { ...table, columns: withColumns(table.columns, { Function: { colour } }) };
}

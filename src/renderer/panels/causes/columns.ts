import type { Definitions, RegionIndex } from '../../../shared/trace/definitions';
import type { Palette } from '../../../shared/view/palette';
import type { Column } from '../../ui/data-table';

export function functionColumn<Row>(
  { regions }: Definitions,
  palette: Palette,
  codeOf: (row: Row) => [name: string, region: RegionIndex],
): Column<Row> {
  return {
    title: 'Function',
    value: (row) => codeOf(row)[0],
    colour(row) {
      const region = regions[codeOf(row)[1]];
      return region ? palette.region(region) : 'transparent';
    },
  };
}

/** A column of seconds that shows one field. */
export function secondsColumn<Key extends string>(title: string, key: Key, hint: string): Column<Record<Key, number>> {
  return { title, value: (row) => row[key], unit: 'seconds', hint };
}

import { groupBy } from '../../base/lists';

/**
 * Whether a column was set, rather than measured. Then the rows of some point go through all its values equally often,
 * and the other points take theirs from the same few. `pointOf` gives what the known parameters are in a row.
 */
export function spansGrid(cells: string[], pointOf: (row: number) => string): boolean {
  const values = new Set(cells).size;
  const points = groupBy(cells.keys(), pointOf);
  if (values < 2 || points.length < 2) return false;
  return points.some((rows) => {
    const repeats = groupBy(rows, (row) => cells[row]);
    return repeats.length === values && repeats.every(({ length }) => length === repeats[0].length);
  });
}

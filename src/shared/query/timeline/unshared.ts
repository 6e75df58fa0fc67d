/** A table in memory of its own. Shared memory can be neither sent to a viewer nor stored there. */
export function unshared<Table extends Record<string, number | { slice(): unknown }>>(table: Table): Table {
  const columns = Object.entries(table).map(([name, column]) => [
    name,
    typeof column === 'number' ? column : column.slice(),
  ]);
  return Object.fromEntries(columns);
}

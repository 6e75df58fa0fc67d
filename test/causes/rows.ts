/** A table as objects, each with its `row`, and its `location` if the table is by location. */
export function rowsOf(table) {
  const { length, first, ...columns } = table;
  return Array.from({ length }, (_, row) => ({
    row,
    ...(first && { location: first.findLastIndex((start) => start <= row) }),
    ...Object.fromEntries(
      Object.entries(columns).map(([name, column]) => [name, column.get ? column.get(row) : column[row]]),
    ),
  }));
}

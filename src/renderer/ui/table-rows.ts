import type { Cell } from '../../shared/text/csv';

export type RowKey = string | number;

export interface Line<Row> {
  row: Row;
  key: RowKey;
  depth: number;
  /** Null for a row without children. */
  expanded: boolean | null;
}

export interface Arrangement<Row> {
  keyOf(row: Row, position: number): RowKey;
  childrenOf?(row: Row): readonly Row[];
  sort: { value(row: Row): Cell; descending: boolean } | null;
  /** The rows to keep, along with those above them in the tree. */
  matches: ((row: Row) => boolean) | null;
  isExpanded(key: RowKey, depth: number): boolean;
}

const collator = new Intl.Collator('en', { numeric: true });

function sorted<Row>(rows: readonly Row[], sort: Arrangement<Row>['sort']): { row: Row; position: number }[] {
  const entries = rows.map((row, position) => ({ row, position, value: sort ? sort.value(row) : null }));
  if (!sort) return entries;
  return entries.sort(({ value: a }, { value: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
    return sort.descending ? -order : order;
  });
}

/** The lines of a table or tree, from top to bottom. */
export function arrangeRows<Row>(rows: readonly Row[], arrangement: Arrangement<Row>): Line<Row>[] {
  const { keyOf, childrenOf, sort, matches, isExpanded } = arrangement;
  const lines: Line<Row>[] = [];
  const pending: { row: Row; position: number; depth: number }[] = [];
  const enqueue = (siblings: readonly Row[], depth: number) => {
    for (const { row, position } of sorted(siblings, sort).reverse()) pending.push({ row, position, depth });
  };
  enqueue(rows, 0);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { row, position, depth } = next;
    const key = keyOf(row, position);
    const children = childrenOf?.(row) ?? [];
    const expanded = children.length === 0 ? null : matches !== null || isExpanded(key, depth);
    lines.push({ row, key, depth, expanded });
    if (expanded) enqueue(children, depth + 1);
  }
  if (!matches) return lines;

  // From the bottom up, the first line that is shallower than a kept one is its parent.
  let keptDepth = 0;
  return lines
    .reverse()
    .filter((line) => {
      if (line.depth >= keptDepth && !matches(line.row)) return false;
      keptDepth = line.depth;
      return true;
    })
    .reverse();
}

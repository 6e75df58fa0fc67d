/** Adds up the items, or else what `amountOf` gives for each. */
export function sumOf(values: ArrayLike<number>): number;
export function sumOf<Item>(items: ArrayLike<Item>, amountOf: (item: Item, index: number) => number): number;
export function sumOf<Item>(items: ArrayLike<Item>, amountOf?: (item: Item, index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < items.length; index++)
    sum += amountOf ? amountOf(items[index], index) : (items[index] as number);
  return sum;
}

/** Never below `floor`. Spreading a long list into `Math.max` would overflow the stack. */
export function maxOf(values: ArrayLike<number>, floor = -Infinity): number {
  let most = floor;
  for (let index = 0; index < values.length; index++) most = Math.max(most, values[index]);
  return most;
}

export function minOf(values: ArrayLike<number>): number {
  let least = Infinity;
  for (let index = 0; index < values.length; index++) least = Math.min(least, values[index]);
  return least;
}

/** The first item with the highest score. There must be an item. */
export function maxBy<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item {
  return items.reduce((best, item) => (scoreOf(item) > scoreOf(best) ? item : best));
}

/** The groups are in the order of their first items. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  return [...grouped(items, keyOf).values()];
}

/** The same groups, under their keys. */
export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

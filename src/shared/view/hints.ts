import type { LocationIndex, Region } from '../trace/definitions';

/** The levels of a call stack from `first` to `last`, where 1 is the outermost. */
export interface Levels {
  first: number;
  last: number;
}

/** What the whole run says about how to draw it. It holds at any zoom. */
export interface DrawingHints {
  /** By exclusive time. They get colours of their own, in this order. */
  costliest: Region[];
  /** Threads and streams that are nearly always idle, and lanes of annotations. They give up height where it is scarce. */
  quiet: LocationIndex[];
  /** The levels that are worth showing where there is height to spare. */
  stacks: Record<LocationIndex, Levels>;
}

/** For a run beside another: a function that both have keeps the colour that it has in the first. */
export function colouredLike(first: DrawingHints, second: DrawingHints): DrawingHints {
  const names = new Set(first.costliest.map(({ name }) => name));
  return { ...second, costliest: [...first.costliest, ...second.costliest.filter(({ name }) => !names.has(name))] };
}

import type { Definitions, LocationIndex, Ticks, TimeRange } from '../trace/definitions';
import type { Defects } from '../trace/health';

/** Changes with the layout of an index. An index of another version is rebuilt, never migrated. */
export const INDEX_VERSION = 1;

/** Neighbouring locations that are indexed together, into one file. */
export interface BlockPlan {
  firstLocation: LocationIndex;
  locationCount: number;
}

export interface ByteRange {
  offset: number;
  length: number;
}

export interface BlockExtent {
  /** Null if the block has no events. */
  range: TimeRange | null;
  /** The last exit from MPI_Init and the last entry into MPI_Finalize. */
  initEnd: Ticks | null;
  finalizeStart: Ticks | null;
}

/** A block that is skimmed: it has summary cells down to `level`, and nothing else yet. */
export interface SkimInfo extends BlockExtent {
  level: number;
}

/** A finished block. It can be drawn without any other. */
export interface BlockInfo extends BlockPlan, BlockExtent {
  events: number;
  defects: Defects;
  /** Its call tree and its list of pages. */
  directory: ByteRange;
  /** The stored summary levels, finest first: each a grid of the block's locations by `cells`. */
  summaries: { level: number; firstCell: number; cells: number; offset: number }[];
}

/** What is known of a trace before its events are read. */
export interface Outline {
  definitions: Definitions;
  defects: Defects;
  plans: BlockPlan[];
}

/** Written last, so an index that has one is whole. */
export interface Manifest extends Outline {
  version: number;
  blocks: BlockInfo[];
}

/** The whole run, and the part of it between MPI_Init and MPI_Finalize. Times shown to users count from `whole.from`. */
export interface Extent {
  whole: TimeRange;
  main: TimeRange;
}

export function extentOf(blocks: BlockExtent[]): Extent {
  const extreme = (pick: (a: number, b: number) => number, times: (Ticks | null | undefined)[], otherwise: Ticks) => {
    const known = times.filter((time) => typeof time === 'number');
    return known.length > 0 ? known.reduce((a, b) => pick(a, b)) : otherwise;
  };
  const whole = {
    from: extreme(
      Math.min,
      blocks.map((block) => block.range?.from),
      0,
    ),
    to: extreme(
      Math.max,
      blocks.map((block) => block.range?.to),
      0,
    ),
  };
  const main = {
    from: extreme(
      Math.max,
      blocks.map((block) => block.initEnd),
      whole.from,
    ),
    to: extreme(
      Math.max,
      blocks.map((block) => block.finalizeStart),
      whole.to,
    ),
  };
  return { whole, main: main.from < main.to ? main : whole };
}

const BLOCK_BYTES = 48 << 20;

/** Splits locations, given the size of each in the source, into jobs for workers. */
export function planBlocks(sourceBytes: ArrayLike<number>): BlockPlan[] {
  // A screen of tiles should be a few hundred records at most, however many ranks it shows.
  const mostLocations = Math.max(32, Math.ceil(sourceBytes.length / 256));
  const plans: BlockPlan[] = [];
  for (let location = 0, bytes = 0; location < sourceBytes.length; location++) {
    const last = plans.at(-1);
    bytes += sourceBytes[location];
    if (last && last.locationCount < mostLocations && bytes <= BLOCK_BYTES) last.locationCount++;
    else {
      plans.push({ firstLocation: location, locationCount: 1 });
      bytes = sourceBytes[location];
    }
  }
  return plans;
}

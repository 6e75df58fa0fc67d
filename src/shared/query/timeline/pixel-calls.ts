import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { maxBy } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { findCall } from '../../index/find-call';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex, RegionIndex, Ticks } from '../../trace/definitions';
import { allocateSteps } from '../../trace/steps';
import type { CallAddress } from './details';

/** What one pixel of the timeline shows. */
export interface Pixel {
  /** Those that share it, the one under the pointer first. */
  locations: LocationIndex[];
  time: Ticks;
  /** It shows what happened up to so long before and after. */
  reach: Ticks;
  /** That of its lane. A row shows the innermost calls. */
  depth?: number;
  /** The functions that have its colour, unless that is a blend. */
  regions?: RegionIndex[];
}

type Call = Required<CallAddress>;

/** A pixel may hold millions of calls. Those of so many pages around its middle are enough to choose from. */
const MOST_PAGES = 64;

const steps = allocateSteps();

/** The moment of a stretch that is nearest to a time, and how far off it is. */
function nearestIn(start: Ticks, end: Ticks, time: Ticks): { time: Ticks; distance: Ticks } {
  const distance = Math.max(0, start - time, time - end);
  return { time: start <= time && time < end ? time : (start + end) / 2, distance };
}

/** By function: its time within the pixel, and its nearest call. */
function functionsIn(trace: Trace, { locations, time, reach, depth }: Pixel) {
  const tree = trace.callTree;
  const found = new Map<RegionIndex, { ticks: Ticks; distance: Ticks; call: Call }>();
  const aside = Math.floor(MOST_PAGES / 2 / locations.length);
  for (const location of locations) {
    const { first, end } = trace.pagesOf(location, 'steps', time - reach, time + reach);
    const middle = Math.min(end - 1, trace.pagesOf(location, 'steps', time, time + reach).first);
    for (let page = Math.max(first, middle - aside); page < Math.min(end, middle + aside + 1); page++) {
      const { length, time: times, path } = trace.readSteps(location, page, steps);
      for (
        let row = firstAbove(times, time - reach, 1, length);
        row < length && times[row - 1] <= time + reach;
        row++
      ) {
        const [start, stop] = [times[row - 1], times[row]];
        let node = path[row - 1];
        while (depth && tree.depth[node] > depth) node = tree.parent[node];
        if (node === ROOT || stop === start || (depth && tree.depth[node] < depth)) continue;
        const { time: moment, distance } = nearestIn(start, stop, time);
        const known = found.get(tree.region[node]);
        const ticks = (known?.ticks ?? 0) + Math.min(stop, time + reach) - Math.max(start, time - reach);
        if (known && known.distance <= distance) known.ticks = ticks;
        else
          found.set(tree.region[node], { ticks, distance, call: { location, time: moment, depth: tree.depth[node] } });
      }
    }
  }
  return found;
}

/** The nearest call that has the pixel's colour, or else the nearest of the function that takes most of it. */
export const callAtPixel = defineQuery({
  needs: {},
  run({ trace }, pixel: Pixel): Call | null {
    const found = functionsIn(trace, pixel);
    const coloured = pixel.regions?.flatMap((region) => found.get(region) ?? []) ?? [];
    if (coloured.length > 0) return maxBy(coloured, ({ distance }) => -distance).call;
    return found.size > 0 ? maxBy([...found.values()], ({ ticks }) => ticks).call : null;
  },
});

/** For a pixel in the colour of waiting: the call of the nearest wait. */
export const waitAtPixel = defineQuery({
  needs: { waits: waitsLayer },
  run(input, pixel: Pixel): Call | null {
    const { trace, waits } = input;
    const near = pixel.locations.flatMap((location) => {
      const [first, end] = [waits.first[location], waits.first[location + 1]];
      const next = waits.end.firstAbove(pixel.time, first, end);
      return [next, next - 1]
        .filter((wait) => wait >= first && wait < end)
        .map((wait) => ({ location, ...nearestIn(waits.start.get(wait), waits.end.get(wait), pixel.time) }))
        .filter(({ distance }) => distance <= pixel.reach);
    });
    const wait = near.length > 0 ? maxBy(near, ({ distance }) => -distance) : null;
    const call = wait && findCall(trace, wait.location, wait.time);
    if (!call) return callAtPixel.run(input, pixel);
    return { location: wait.location, time: wait.time, depth: trace.callTree.depth[call.path] };
  },
});

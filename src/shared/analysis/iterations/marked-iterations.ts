import type { Trace } from '../../index/trace';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import { allocateSteps } from '../../trace/steps';
import type { IterationFinder } from './iteration-finder';

/** Each outermost call of the named function starts an iteration, on the first thread of each rank that calls it. */
export function markedIterations(trace: Trace, marker: string): IterationFinder {
  const { regions, processes } = trace.definitions;
  const { length, parent, region } = trace.callTree;
  const inside = new Uint8Array(length);
  for (let path = 1; path < length; path++)
    inside[path] = inside[parent[path]] | Number(regions[region[path]].name === marker);
  if (!inside.includes(1)) return `The trace has no calls of "${marker}". Choose another iteration marker.`;

  const buffer = allocateSteps();
  const boundariesOn = (location: LocationIndex): Ticks[] => {
    const starts: Ticks[] = [];
    let lastLeave = 0;
    for (const { length, time, path, partial } of trace.steps(location, -Infinity, Infinity, buffer)) {
      for (let row = 1; row < length; row++) {
        if (inside[path[row]] === inside[path[row - 1]]) continue;
        if (!inside[path[row]]) lastLeave = time[row];
        else if (!partial[row]) starts.push(time[row]);
      }
    }
    if (starts.length < 2) return [];
    // The marker may be a small part of its iteration, so the last one is given the length of the one before.
    const [before, last] = starts.slice(-2);
    starts.push(Math.max(lastLeave, Math.min(2 * last - before, trace.rangeOf(location)?.to ?? lastLeave)));
    return starts;
  };

  return {
    marker,
    find(rank) {
      const { firstLocation, locationCount } = processes[rank];
      for (let location = firstLocation; location < firstLocation + locationCount; location++) {
        const boundaries = boundariesOn(location);
        if (boundaries.length > 0) return { location, boundaries: new Float64Array(boundaries) };
      }
      return null;
    },
  };
}

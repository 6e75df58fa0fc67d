import { defineLayer, defineQuery } from '../../analysis/layer';
import type { Trace } from '../../index/trace';
import type { Counter, LocationIndex } from '../../trace/definitions';

export type SampledCounter = Counter & { index: number };

export interface Sampled {
  /** The counters of location `l` are `counters[first[l]]` up to `counters[first[l + 1]]`. */
  first: Int32Array;
  counters: Int32Array;
  /** By counter: 1 if its value ever goes down. */
  falls: Uint8Array;
}

/** Which location records which counter, so that a chart reads no others. */
export const sampledLayer = defineLayer({
  name: 'sampled counters',
  needs: {},
  compute({ trace }): Sampled {
    const { locations, counters } = trace.definitions;
    const first = new Int32Array(locations.length + 1);
    const found: number[] = [];
    const falls = new Uint8Array(counters.length);
    const latest = new Float64Array(counters.length);
    const sampledOn = new Int32Array(counters.length).fill(-1);
    for (let location = 0; location < locations.length && counters.length > 0; location++) {
      const { length, counter, value } = trace.read('samples', location);
      for (let row = 0; row < length; row++) {
        if (sampledOn[counter[row]] !== location) found.push(counter[row]);
        else if (value[row] < latest[counter[row]]) falls[counter[row]] = 1;
        sampledOn[counter[row]] = location;
        latest[counter[row]] = value[row];
      }
      first[location + 1] = found.length;
    }
    return { first, counters: Int32Array.from(found), falls };
  },
});

export function samples({ first, counters }: Sampled, location: LocationIndex, counter: number): boolean {
  return counters.subarray(first[location], first[location + 1]).includes(counter);
}

/** Tracers declare some counters as accumulating that do not, such as a GPU's power. */
export function accumulates({ definitions }: Trace, { falls }: Sampled, counter: number): boolean {
  return definitions.counters[counter].accumulated && !falls[counter];
}

/** The counters that have samples, each `accumulated` only if its samples bear that out. */
export const sampledCounters = defineQuery({
  needs: { sampled: sampledLayer },
  run: ({ trace, sampled }, _: object): SampledCounter[] =>
    [...new Set(sampled.counters)]
      .sort((a, b) => a - b)
      .map((index) => ({
        ...trace.definitions.counters[index],
        index,
        accumulated: accumulates(trace, sampled, index),
      })),
});

import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import type { LocationIndex } from '../../trace/definitions';
import { locationsIn } from '../../trace/scope';
import { GrowingTable } from '../../trace/table';
import { accumulates, type Sampled, samples } from './sampled-layer';
import { forEachStretch } from './stretches';

/** A thread's own samples, or else those that its process records apart from its threads. */
function recorderOf({ definitions }: Trace, sampled: Sampled, location: LocationIndex, counter: number) {
  if (samples(sampled, location, counter)) return location;
  return locationsIn(definitions, { ranks: [definitions.locations[location].rank] }).find(
    (other) => definitions.locations[other].kind === 'counters' && samples(sampled, other, counter),
  );
}

/**
 * For each call, given in raw ticks and in order: how much a counter that accumulates grew in it, or else the counter's
 * mean. NaN where the counter has no value in any part of the call.
 */
export function counterOverCalls(
  { trace, sampled }: { trace: Trace; sampled: Sampled },
  location: LocationIndex,
  counter: number,
  starts: Float64Array,
  ticks: Float64Array,
): Float64Array {
  const recorder = recorderOf(trace, sampled, location, counter);
  if (recorder === undefined || starts.length === 0) return new Float64Array(starts.length).fill(Number.NaN);
  const range = {
    from: starts[0],
    to: starts.reduce((last, start, at) => Math.max(last, start + ticks[at]), starts[0]),
  };
  const stretches = new GrowingTable({ from: 'f64', to: 'f64', level: 'f64' } as const);
  const keep = (_: number, from: number, to: number, level: number) => {
    const row = stretches.add();
    stretches.rows.from[row] = from;
    stretches.rows.to[row] = to;
    stretches.rows.level[row] = level;
  };
  const accumulated = accumulates(trace, sampled, counter);
  forEachStretch(trace.withClock(null), recorder, range, keep, { counter, asRecorded: !accumulated });

  const { length, from, to, level } = stretches.view();

  return starts.map((start, call) => {
    const end = start + ticks[call];
    let [area, covered] = [0, 0];
    for (let row = firstAbove(to, start, 0, length); row < length && from[row] < end; row++) {
      const overlap = Math.min(to[row], end) - Math.max(from[row], start);
      area += level[row] * overlap;
      covered += overlap;
    }
    if (covered === 0) return Number.NaN;
    // Rounded, or calls with equal counts would differ by the error of going through rates.
    return Math.fround(accumulated ? trace.seconds(area) : area / covered);
  });
}

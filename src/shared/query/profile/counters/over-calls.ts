import type { Trace } from '../../../index/trace';
import { firstAbove } from '../../../sorted';
import type { LocationIndex } from '../../../trace/definitions';
import { GrowingTable } from '../../../trace/table';
import { forEachStretch } from '../../timeline/counter-shares';

/**
 * For each call, given in raw ticks and in order: how much a counter that accumulates grew in it, or else the counter's
 * mean. NaN where no two samples enclose a part of the call.
 */
export function counterOverCalls(
  trace: Trace,
  location: LocationIndex,
  counter: number,
  starts: Float64Array,
  ticks: Float64Array,
): Float64Array {
  if (starts.length === 0) return new Float64Array(0);
  const range = {
    from: starts[0],
    to: starts.reduce((last, start, at) => Math.max(last, start + ticks[at]), starts[0]),
  };
  const stretches = new GrowingTable({ from: 'f64', to: 'f64', level: 'f64' } as const);
  forEachStretch(trace.withClock(null), location, range, (own, from, to, level) => {
    if (own !== counter) return;
    const row = stretches.add();
    stretches.rows.from[row] = from;
    stretches.rows.to[row] = to;
    stretches.rows.level[row] = level;
  });

  const { length, from, to, level } = stretches.view();
  const { accumulated } = trace.definitions.counters[counter];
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

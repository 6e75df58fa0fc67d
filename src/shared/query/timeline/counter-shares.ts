import { defineLayer, defineQuery } from '../../analysis/layer';
import { FULL_SHARE } from '../../index/cells';
import { EVERYTHING } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { correctedTime } from '../../trace/clock-map';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';
import { shareTile, type TileAddress } from './share-tile';

/** Visits the stretches between samples with the counter's level, or its rate per second if it accumulates. */
export function forEachStretch(
  trace: Trace,
  location: LocationIndex,
  range: TimeRange,
  visit: (counter: number, from: Ticks, to: Ticks, level: number) => void,
): void {
  const { counters } = trace.definitions;
  const { pages } = trace.blockOf(location);
  const all = trace.pagesOf(location, 'samples');
  const inside = trace.pagesOf(location, 'samples', range.from, range.to);
  if (all.first === all.end) return;
  // The stretches at the edges end in the neighbouring pages.
  const from = correctedTime(trace.clock, location, pages.start[Math.max(all.first, inside.first - 1)]);
  const to = correctedTime(trace.clock, location, pages.end[Math.min(all.end - 1, inside.end)]);
  const { length, time, counter, value } = trace.read('samples', location, from, to);
  const previous = new Int32Array(counters.length).fill(-1);
  for (let row = 0; row < length; row++) {
    const before = previous[counter[row]];
    previous[counter[row]] = row;
    if (before < 0 || time[row] === time[before]) continue;
    const { accumulated, coversPast } = counters[counter[row]];
    const level = accumulated
      ? (value[row] - value[before]) / trace.seconds(time[row] - time[before])
      : value[coversPast ? row : before];
    if (Number.isFinite(level)) visit(counter[row], time[before], time[row], level);
  }
}

/** By counter. A rate over a very short call can be absurd, so a scale ends three deviations from the mean. */
const counterScalesLayer = defineLayer({
  name: 'counter scales',
  needs: {},
  compute({ trace }) {
    const sums = trace.definitions.counters.map(() => ({
      ticks: 0,
      sum: 0,
      squares: 0,
      low: Infinity,
      high: -Infinity,
    }));
    for (const location of trace.definitions.locations.keys()) {
      forEachStretch(trace, location, EVERYTHING, (counter, from, to, level) => {
        const total = sums[counter];
        total.ticks += to - from;
        total.sum += level * (to - from);
        total.squares += level * level * (to - from);
        total.low = Math.min(total.low, level);
        total.high = Math.max(total.high, level);
      });
    }
    return sums.map(({ ticks, sum, squares, low, high }) => {
      if (ticks === 0) return null;
      const mean = sum / ticks;
      const reach = 3 * Math.sqrt(Math.max(0, squares / ticks - mean * mean));
      return { low: Math.max(low, mean - reach), high: Math.min(high, mean + reach) };
    });
  },
});

/** The values at the two ends of a counter's colours, or null if it has too few samples. */
export const counterScale = defineQuery({
  needs: { scales: counterScalesLayer },
  run: ({ scales }, { counter }: { counter: number }) => scales[counter] ?? null,
});

/** Each cell's mean on the counter's scale, from 1 to 255, or 0 where the counter has no value. */
export const counterShares = defineQuery({
  needs: { scales: counterScalesLayer },
  run: ({ trace, scales }, address: TileAddress & { counter: number }) =>
    shareTile(trace, address, (location, row) => {
      const scale = scales[address.counter];
      if (!scale) return;
      forEachStretch(trace, location, row.range, (counter, from, to, level) => {
        if (counter !== address.counter) return;
        const position = scale.high > scale.low ? (level - scale.low) / (scale.high - scale.low) : 0.5;
        row.add(from, to, Math.max(1 / FULL_SHARE, Math.min(1, position)));
      });
    }),
});

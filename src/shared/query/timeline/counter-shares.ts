import { defineLayer, defineQuery } from '../../analysis/layer';
import { FULL_SHARE } from '../../index/cells';
import { EVERYTHING } from '../../index/path-totals';
import type { Ticks } from '../../trace/definitions';
import { accumulates, sampledLayer, samples } from '../counters/sampled-layer';
import { forEachStretch } from '../counters/stretches';
import { shareTile, type TileAddress } from './share-tile';

/** By counter. A rate over a very short call can be absurd, so a scale ends three deviations from the mean. */
const counterScalesLayer = defineLayer({
  name: 'counter scales',
  needs: { sampled: sampledLayer },
  compute({ trace, sampled }) {
    const { counters, locations } = trace.definitions;
    const sums = counters.map(() => ({
      ticks: 0,
      sum: 0,
      squares: 0,
      low: Infinity,
      high: -Infinity,
    }));
    const add = (counter: number, from: Ticks, to: Ticks, level: number) => {
      const total = sums[counter];
      total.ticks += to - from;
      total.sum += level * (to - from);
      total.squares += level * level * (to - from);
      total.low = Math.min(total.low, level);
      total.high = Math.max(total.high, level);
    };
    const isRate = counters.map((_, counter) => accumulates(trace, sampled, counter));
    const misdeclared = new Set(
      [...counters.keys()].filter((counter) => counters[counter].accumulated !== isRate[counter]),
    );
    for (const location of locations.keys()) {
      forEachStretch(trace, location, EVERYTHING, (counter, from, to, level) => {
        if (!misdeclared.has(counter)) add(counter, from, to, level);
      });
      for (const counter of misdeclared) {
        if (samples(sampled, location, counter))
          forEachStretch(trace, location, EVERYTHING, add, { counter, asRecorded: true });
      }
    }
    return sums.map(({ ticks, sum, squares, low, high }, counter) => {
      if (ticks === 0) return null;
      const mean = sum / ticks;
      const reach = 3 * Math.sqrt(Math.max(0, squares / ticks - mean * mean));
      return { low: Math.max(low, mean - reach), high: Math.min(high, mean + reach), isRate: isRate[counter] };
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
      const add = (_: number, from: Ticks, to: Ticks, level: number) => {
        const position = scale.high > scale.low ? (level - scale.low) / (scale.high - scale.low) : 0.5;
        row.add(from, to, Math.max(1 / FULL_SHARE, Math.min(1, position)));
      };
      forEachStretch(trace, location, row.range, add, { counter: address.counter, asRecorded: !scale.isRate });
    }),
});

import { type PathIndex, ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type RegionIndex, type TimeRange } from '../../trace/definitions';
import { locationOfRow } from '../matching/rows';
import type { WaitIndex } from '../waits/waits';
import { type IntervalInput, Intervals } from './intervals';

export interface Chain {
  /** The wait asked about, then the wait that held up its cause, and so on. `direct` is the part owed to the cause's work. */
  waits: { wait: WaitIndex; direct: number; indirect: number }[];
  /** The work that started it: its excess over the waiter, and its longest stretch. Null if the trace shows none. */
  origin: ({ location: LocationIndex; path: PathIndex; excess: number } & TimeRange) | null;
}

/**
 * Follows the largest single reason for each wait: a wait of its cause, or else the cause's largest excess. Given a
 * region, it goes straight to the cause's excess in that.
 */
export function chainOfCauses(input: IntervalInput, asked: WaitIndex, region?: RegionIndex): Chain {
  const { trace, waits } = input;
  const intervals = new Intervals(input);
  const lengthOf = (wait: WaitIndex) => waits.end.get(wait) - waits.start.get(wait);
  const chain: Chain['waits'] = [];
  const seen = new Set<WaitIndex>();
  for (let wait = asked; ; ) {
    seen.add(wait);
    intervals.compare(locationOfRow(waits, wait), wait);
    const { count, paths, ticks } = intervals.excess;
    let [path, excess, delay] = [ROOT, 0, 0];
    for (const candidate of paths.subarray(0, count)) {
      delay += Math.max(0, ticks[candidate]);
      if (region !== undefined && trace.callTree.region[candidate] !== region) continue;
      if (ticks[candidate] > excess) [path, excess] = [candidate, ticks[candidate]];
    }
    let [longest, waiting] = [NONE, 0];
    for (let earlier = intervals.firstWait; earlier < intervals.endWait; earlier++) {
      if (seen.has(earlier)) continue;
      waiting += lengthOf(earlier);
      if (longest === NONE || lengthOf(earlier) >= lengthOf(longest)) longest = earlier;
    }
    const scale = lengthOf(wait) / Math.max(lengthOf(wait), delay + waiting);
    chain.push({ wait, direct: lengthOf(wait) - scale * waiting, indirect: scale * waiting });

    if (region === undefined && longest !== NONE && lengthOf(longest) > excess) wait = longest;
    else {
      const stretch = excess > 0 && longestStretch(input, intervals, wait, path);
      return { waits: chain, origin: stretch ? { path, excess, ...stretch } : null };
    }
  }
}

/** The longest time without waiting in one step of a shared path, in the work that made the cause of a wait late. */
function longestStretch(
  { trace, waits }: IntervalInput,
  intervals: Intervals,
  wait: WaitIndex,
  wanted: PathIndex,
): TimeRange & { location: LocationIndex } {
  const { shared, busy } = intervals;
  let longest = {
    location: waits.causeLocation.get(wait),
    from: waits.causeTime.get(wait),
    to: waits.causeTime.get(wait),
  };
  intervals.forEachStretch(longest.location, intervals.from, longest.to, (location, start, end) => {
    if (end - start <= longest.to - longest.from) return;
    for (const { length, time, path } of trace.steps(location, start, end)) {
      for (let row = 0; row + 1 < length; row++) {
        if (shared[path[row]] !== wanted) continue;
        const to = Math.min(time[row + 1], end);
        let from = Math.max(time[row], start);
        if (to - from <= longest.to - longest.from) continue;
        const lastWait = busy.lanes.of(location).waitAfter(to) - 1;
        if (lastWait >= waits.first[location]) from = Math.max(from, waits.end.get(lastWait));
        if (to - from > longest.to - longest.from) longest = { location, from, to };
      }
    }
  });
  return longest;
}

import type { WaitIndex } from '../../analysis/waits/waits';
import { groupBy, maxBy, sumOf } from '../../base/lists';
import type { Scenario } from '../../simulation/replay/scenario';
import type { Rank } from '../../trace/definitions';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import { NOTABLE } from '../finding';

/** A loss follows from the order of the calls if this share of it remains when all work is balanced. */
const LEAST_STRUCTURAL = 0.5;
/** From this many ranks that wait for each other in a row, they form a chain. */
export const LEAST_CHAIN = 3;
const NEARLY_ALL = 0.9;

/** The typical work between two calls, as seen from a moment of work. Much shorter pauses belong to one exchange. */
export function mainStretch(part: Part): number {
  const { first, enter, leave } = part.input.communication.calls;
  const { from, to } = part.workload.range;
  const gaps: number[] = [];
  for (const location of part.mainThreads)
    for (let call = first[location] + 1; call < first[location + 1]; call++)
      if (leave.get(call - 1) >= from && enter.get(call) <= to) gaps.push(enter.get(call) - leave.get(call - 1));
  const sorted = Float64Array.from(gaps).sort();
  let half = sumOf(sorted) / 2;
  for (const gap of sorted) {
    half -= gap;
    if (half <= 0) return gap;
  }
  return 0;
}

/** How many ranks wait in a row in the longest chain of these waits, counting the one that is waited for. */
export function longestChain(part: Part, some: WaitIndex[], longestPause: number): number {
  const { first, end, causeLocation, causeTime } = part.input.waits;
  const lengths = new Map<WaitIndex, number>();
  let longest = 0;
  for (const wait of [...some].sort((a, b) => end.get(a) - end.get(b))) {
    const cause = causeLocation.get(wait);
    const before = end.firstAbove(causeTime.get(wait), first[cause], first[cause + 1]) - 1;
    const follows = before >= first[cause] && causeTime.get(wait) - end.get(before) <= longestPause;
    lengths.set(wait, ((follows && lengths.get(before)) || 1) + 1);
    longest = Math.max(longest, lengths.get(wait) as number);
  }
  return Math.min(longest, part.mainThreads.length);
}

/** The one rank that nearly all of this waiting is for, and how many wait for it. Null if those are few, or there is none. */
export function hubOf(part: Part, some: WaitIndex[]): { rank: Rank; served: number } | null {
  const causeOf = (wait: WaitIndex) => part.rankOf(part.input.waits.causeLocation.get(wait));
  const own = maxBy(groupBy(some, causeOf), (waits) => sumOf(waits, part.ticksOfWait));
  const served = new Set(own.map((wait) => part.locationOfWait(wait))).size;
  const isHub = served >= LEAST_CHAIN && sumOf(own, part.ticksOfWait) >= NEARLY_ALL * sumOf(some, part.ticksOfWait);
  return isHub ? { rank: causeOf(own[0]), served } : null;
}

/** Whether a change still gains once the run is `evened`. If not, it only hides an imbalance or a slow network. */
export function isStructural(lab: Lab, scenario: Scenario, evened: Scenario): boolean {
  const gain = lab.gainOf([{ scenario }]);
  const least = Math.max(LEAST_STRUCTURAL * gain, NOTABLE * lab.context.runtime);
  return gain > 0 && lab.runtimeOf(evened) - lab.runtimeOf({ ...evened, ...scenario }) >= least;
}

/** Whether nearly all of this waiting is for a rank that the waiting call sends to as well, as in a halo exchange. */
export function areMutual(part: Part, some: WaitIndex[]): boolean {
  const { waits, communication } = part.input;
  const { first, posted, peer, call } = communication.sends;
  const isMutual = (wait: WaitIndex) => {
    const location = part.locationOfWait(wait);
    const partner = part.rankOf(waits.causeLocation.get(wait));
    let send = posted.firstAbove(waits.start.get(wait), first[location], first[location + 1]) - 1;
    for (; send >= first[location] && call.get(send) === waits.call.get(wait); send--)
      if (peer.get(send) === partner) return true;
    return false;
  };
  return (
    sumOf(some, (wait) => (isMutual(wait) ? part.ticksOfWait(wait) : 0)) >= NEARLY_ALL * sumOf(some, part.ticksOfWait)
  );
}

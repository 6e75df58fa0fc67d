import { groupBy, maxBy, maxOf, sumOf } from '../../base/lists';
import { markedPaths } from '../../simulation/replay/paths';
import { joinedUpToCalls, type SiteTimes, timesBySite } from '../../simulation/replay/round-times';
import type { Rounds } from '../../simulation/replay/rounds';
import type { PathIndex } from '../../trace/call-tree';
import type { LocationIndex, TimeRange } from '../../trace/definitions';
import type { Part } from '../experiments/part';
import { isMadeUpFor } from './made-up-for';
import { type NamedCode, namedCode } from './named-code';
import { excessOf, type Unevenness, unevennessOf } from './unevenness';

/** Code in which the members of a pool take different times. */
export interface UnevenCode extends NamedCode, Unevenness {
  pool: LocationIndex[];
  /** The calls that its rounds lead up to, the most uneven one first. */
  before: PathIndex[];
  /** The same code is uneven at other points of the program too. */
  isSplit: boolean;
  /** Where one member exceeded the others most. */
  worst: { location: LocationIndex; range: TimeRange };
}

/** Code that is uneven at several points of the program is judged apart at each that has this share of it. */
const LEAST_SHARE_OF_POINT = 0.15;

/** By shared call path: how much more time it took on the busiest member of each round than on the average one. */
function blameByPath(part: Part, { pool, count, firstRows }: Rounds, isEligible: Uint8Array): Float64Array {
  const { shared } = part.workload;
  const [most, busiest] = [new Float64Array(count), new Int32Array(count)];
  const blame = new Float64Array(shared.length);
  for (const [member, location] of pool.entries()) {
    const [{ path }, work, first] = [part.workload.track(location), part.workOf(location), firstRows[member]];
    for (let round = 0, row = 0; round < count; round++) {
      let ticks = 0;
      for (; row < first[round + 1]; row++) {
        if (!isEligible[path[row]]) continue;
        ticks += work[row];
        blame[shared[path[row]]] -= work[row] / pool.length;
      }
      if (ticks <= most[round]) continue;
      most[round] = ticks;
      busiest[round] = member;
    }
  }
  const [tracks, works] = [pool.map((location) => part.workload.track(location)), pool.map(part.workOf)];
  for (const [round, member] of busiest.entries()) {
    const { path } = tracks[member];
    for (let row = firstRows[member][round]; row < firstRows[member][round + 1]; row++)
      if (isEligible[path[row]]) blame[shared[path[row]]] += works[member][row];
  }
  return blame;
}

function worstOf(part: Part, { pool, firstRows }: Rounds, sites: SiteTimes[]): UnevenCode['worst'] {
  const { round, last, ticks } = maxBy(sites.flat(), ({ ticks, mean }) => maxOf(ticks) - mean);
  const member = ticks.indexOf(maxOf(ticks));
  const { start, end } = part.workload.track(pool[member]);
  return {
    location: pool[member],
    range: { from: start[firstRows[member][round]], to: end[firstRows[member][last + 1] - 1] },
  };
}

/** The code in which the busiest member exceeds the mean by at least `least` ticks in all. `isEligible` is by call path. */
export function unevenCode(part: Part, pool: LocationIndex[], isEligible: Uint8Array, least: number): UnevenCode[] {
  const { trace, shared } = part.workload;
  const rounds = part.measured.rounds(pool);
  const endOf = (site: SiteTimes) => rounds.callOfSite[rounds.site[site[0].round]];
  const blame = blameByPath(part, rounds, isEligible);
  const isShared = isEligible.map((is, path) => is & Number(shared[path] === path));
  return namedCode(trace.callTree, blame, least, isShared).flatMap((code) => {
    const times = timesBySite(part.workload, rounds, markedPaths(trace, code.paths), part.workOf);
    const byEnd = groupBy(joinedUpToCalls(times, rounds), endOf)
      .map((sites) => ({ sites, excess: excessOf(sites) }))
      .sort((a, b) => b.excess - a.excess);
    const enough = LEAST_SHARE_OF_POINT * sumOf(byEnd, ({ excess }) => excess);
    const parts = groupBy(byEnd, (own) => (own.excess >= enough && !code.isScattered ? own : null));
    return parts.flatMap((own): UnevenCode[] => {
      const sites = own.flatMap((each) => each.sites);
      const weight = excessOf(sites);
      if (weight < least / 2) return [];
      const before = [...new Set(sites.map(endOf))];
      const unevenness = unevennessOf(sites, least / 2);
      const onlyShifts =
        !unevenness.isRare &&
        unevenness.shapes.includes('mixed') &&
        isMadeUpFor(sites, timesBySite(part.workload, rounds, isEligible, part.workOf), rounds.lastBeforeCall);
      if (onlyShifts) unevenness.shapes = unevenness.shapes.map((shape) => (shape === 'mixed' ? 'noise' : shape));
      return [
        {
          ...code,
          ...unevenness,
          weight,
          pool,
          before,
          isSplit: parts.length > 1,
          worst: worstOf(part, rounds, sites),
        },
      ];
    });
  });
}

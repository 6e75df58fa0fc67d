import { sumOf } from '../../base/lists';
import { median, quantile } from '../../base/statistics';
import { NONE } from '../../trace/definitions';
import type { Rhythm } from './rhythm';

const LEAST_INTERVALS = 20;
const MOST_INTERVALS = 400;
const LEAST_TURNS = 4;
const LONG_OVER_BRIEF = 8;

/** The shortest of the long intervals that together hold nine tenths of the time. */
function shortestOfBulk(lengths: Float64Array): number {
  const sorted = lengths.slice().sort();
  let rest = sumOf(sorted) / 10;
  let index = 0;
  while (rest >= sorted[index]) rest -= sorted[index++];
  return sorted[index];
}

/** `lengths` are in time order. */
export function partingLength(lengths: Float64Array): number {
  if (lengths.length < LEAST_INTERVALS) return Infinity;
  const sample = lengths.subarray(0, MOST_INTERVALS);
  const brief = quantile(sample, 0.15);
  if (!sample.some((length) => length > LONG_OVER_BRIEF * brief)) return Infinity;
  const long = Math.max(quantile(sample, 0.85), shortestOfBulk(sample));
  if (long <= LONG_OVER_BRIEF * brief) return Infinity;
  const turns = [...sample.keys()].filter((index) => sample[index] > long / 3);
  const gaps = turns.slice(1).map((index, turn) => index - turns[turn]);
  if (gaps.length < LEAST_TURNS) return Infinity;
  if (!sample.some((length) => length > long / LONG_OVER_BRIEF && length <= long / 1.5)) return long / 3;
  const period = median(gaps);
  return period > 1 && gaps.filter((gap) => gap === period).length > 0.6 * gaps.length ? long / 3 : Infinity;
}

/**
 * Without the program's own functions in the trace, the gap between two exchanges and the computation between two
 * others can lie between the same sites. In such a group brief and long intervals lie far apart or take regular turns,
 * on most ranks.
 * From each group's own `partingLength`, this gives the length that parts them, or Infinity.
 * It is null if no group is of that kind.
 */
export function agreedPartings({ groups, poolCount }: Pick<Rhythm, 'groups' | 'poolCount'>, parting: Float64Array) {
  const votes = new Int32Array(poolCount);
  const voters = new Int32Array(poolCount);
  const lastVote = new Int32Array(poolCount).fill(NONE);
  const lastVoter = new Int32Array(poolCount).fill(NONE);
  for (let location = 0; location + 1 < groups.first.length; location++) {
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++) {
      const pool = groups.pool[group];
      if (lastVoter[pool] !== location) voters[pool]++;
      lastVoter[pool] = location;
      if (parting[group] === Infinity) continue;
      if (lastVote[pool] !== location) votes[pool]++;
      lastVote[pool] = location;
    }
  }
  const agreed = parting.map((length, group) =>
    2 * votes[groups.pool[group]] > voters[groups.pool[group]] ? length : Infinity,
  );
  return agreed.some(Number.isFinite) ? agreed : null;
}

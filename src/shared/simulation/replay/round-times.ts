import { groupBy, sumOf } from '../../base/lists';
import { meanOf, quantileInPlace } from '../../base/statistics';
import type { LocationIndex } from '../../trace/definitions';
import type { Rounds } from './rounds';
import type { Workload } from './workload';

/** The rounds of one site in order. `ticks` is the time of each member in some code, from `round` to `last`. */
export type SiteTimes = { round: number; last: number; ticks: Float64Array; mean: number }[];

/** Rounds that are this much shorter than the mean one are the gaps between calls. Together they have less than this share. */
const NEGLIGIBLE = 0.005;

/** Only the rounds in which some member ran the code. `isInCode` is by call path, and `workOf` by row of a track. */
export function timesBySite(
  workload: Workload,
  { pool, count, firstRows, site, callOfSite }: Rounds,
  isInCode: Uint8Array,
  workOf: (location: LocationIndex) => Float64Array,
): SiteTimes[] {
  const all = new Float64Array(count * pool.length);
  const sums = new Float64Array(count);
  for (const [member, location] of pool.entries()) {
    const [{ path }, work, first] = [workload.track(location), workOf(location), firstRows[member]];
    for (let round = 0, row = 0; round < count; round++) {
      let ticks = 0;
      for (; row < first[round + 1]; row++) if (isInCode[path[row]]) ticks += work[row];
      all[round * pool.length + member] = ticks;
      sums[round] += ticks;
    }
  }
  const sites = callOfSite.map((): SiteTimes => []);
  for (let round = 0; round < count; round++) {
    if (sums[round] === 0) continue;
    const ticks = all.subarray(round * pool.length, (round + 1) * pool.length);
    sites[site[round]].push({ round, last: round, ticks, mean: sums[round] / pool.length });
  }
  const meanRound = (rounds: SiteTimes) => sumOf(rounds, ({ mean }) => mean) / rounds.length;
  const least = NEGLIGIBLE * meanRound(sites.flat());
  return sites.filter((own) => meanRound(own) >= least);
}

/** With fewer rounds, nothing can be said about fluctuations. */
export const LEAST_ROUNDS = 8;

/**
 * Adds up the rounds that lead to the same call into a runtime. Only their sum makes a member late, and what slows one of
 * them often slows the next. Where that would leave too few rounds to judge, they stay apart.
 */
export function joinedUpToCalls(sites: SiteTimes[], { site, lastBeforeCall }: Rounds): SiteTimes[] {
  const inOrder = sites.flat().sort((a, b) => a.round - b.round);
  const groups = groupBy(inOrder, ({ round }) => lastBeforeCall[round]);
  if (groups.length < LEAST_ROUNDS || groups.length === inOrder.length) return sites;
  const joined = groups.map((group) => {
    const ticks = new Float64Array(group[0].ticks.length);
    for (const own of group) for (let member = 0; member < ticks.length; member++) ticks[member] += own.ticks[member];
    return { round: group[0].round, last: group[group.length - 1].last, ticks, mean: sumOf(group, ({ mean }) => mean) };
  });
  return groupBy(joined, ({ round }) => site[round]);
}

/** By member: its time in all these rounds, as a multiple of the mean of the members. */
export function loadsOf(site: SiteTimes): Float64Array {
  const loads = new Float64Array(site[0].ticks.length);
  let sum = 0;
  for (const { ticks, mean } of site) {
    for (let member = 0; member < loads.length; member++) loads[member] += ticks[member];
    sum += mean;
  }
  return loads.map((ticks) => ticks / sum);
}

/** With fewer rounds, a member's own median may be a spike. */
const LEAST_ROUNDS_FOR_PACE = 4;

/** About four standard errors of a median, in median deviations. */
const SIGNIFICANT_SCATTERS = 8;

/** Of two members the quicker one, since a spike only ever adds time. */
const lowerMedian = (ticks: Float64Array) => ticks.slice().sort()[(ticks.length - 1) >> 1];

/** By round of the site and by member: the time that is usual for that member, given how large the round was for all. */
export function usualTimes(site: SiteTimes): Float64Array[] {
  const sizes = site.map(({ ticks }) => lowerMedian(ticks));
  if (sizes.includes(0)) return site.map(({ ticks }) => ticks);
  if (site.length < LEAST_ROUNDS_FOR_PACE) return site.map(({ ticks }, index) => ticks.map(() => sizes[index]));
  const own = new Float64Array(site.length);
  const scatters = new Float64Array(site[0].ticks.length);
  const medians = scatters.map((_, member) => {
    for (let index = 0; index < own.length; index++) own[index] = site[index].ticks[member] / sizes[index];
    const pace = quantileInPlace(own, 0.5);
    for (let index = 0; index < own.length; index++) own[index] = Math.abs(own[index] - pace);
    scatters[member] = quantileInPlace(own, 0.5);
    return pace;
  });
  // Among many members, some have a high median by chance. Kept as their pace, it would hold up all others.
  const chance = (SIGNIFICANT_SCATTERS * meanOf(scatters)) / Math.sqrt(site.length);
  const paces = medians.map((pace) => (pace > 1 && pace < 1 + chance ? 1 : pace));
  return sizes.map((size) => paces.map((pace) => pace * size));
}

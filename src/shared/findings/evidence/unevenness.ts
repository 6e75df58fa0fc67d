import { maxBy, maxOf, sumOf } from '../../base/lists';
import { median, quantile } from '../../base/statistics';
import { LEAST_ROUNDS, loadsOf, type SiteTimes, usualTimes } from '../../simulation/replay/round-times';

/**
 * `steady`: the same members have more to do, by more than chance could give.
 * `recurring`: it is always the same members that are last, but by changing amounts.
 * `mixed`: it is others at each point of the program, or the work varies at random, or there are too few rounds to tell.
 * `moving`: who is last changes, and follows a pattern. `noise`: it follows none.
 */
export type Shape = 'steady' | 'recurring' | 'mixed' | 'moving' | 'noise';

/** How the members of a pool differ in some code. Members are counted from 0 within the pool. */
export interface Unevenness {
  /** By member: its ticks in all rounds. */
  totals: Float64Array;
  /** The members that have clearly more than the mean. */
  slow: number[];
  /** A steady difference may have fluctuations on top. */
  shapes: Shape[];
  /** In each round, one member has nearly all the work. */
  isOneAtATime: boolean;
  /** It has too few rounds to tell chance from a rule. */
  isRare: boolean;
  rounds: number;
}

/** A member is slow if it exceeds the mean by this share of what the slowest does. */
const SLOW = 0.2;
/** Standard errors that chance does not reach. The more members there are, the further it carries the slowest. */
const significant = (members: number) => Math.max(4, 2 * Math.sqrt(Math.log(members)));
/** The share of the excess that the slow members must have to be its only cause. */
const STAYS_PUT = 0.8;
/** Work varies if the quickest tenth fall short of the usual time by this share, and by this much of what the slowest exceed it. */
const LEAST_SHORTFALL = 0.2;
const EVEN_SIDES = 0.7;
/** A time of more than this multiple of the usual one is a spike. */
const SPIKE = 1.6;
const NEARLY_ALL = 0.95;
/** One rank that is late this often, and is the only one, does not have bad luck. */
const LEAST_REPEATS = 3;
/** If the members' sum varies less than this share of what independent members would give, work only changes hands. */
const CONSERVED = 0.25;
const LEAST_CORRELATION = 0.4;
/** The longest period, in rounds, of a pattern that is looked for. */
const LONGEST_PERIOD = 12;

/** The ticks by which the last of each round exceeds its mean. */
export const excessOf = (sites: SiteTimes[]) =>
  sumOf(sites, (site) => sumOf(site, ({ ticks, mean }) => maxOf(ticks) - mean));

/** By round and member: what is left after the size of the round and the steady load of the member. */
function residualsOf(site: SiteTimes): Float64Array[] {
  const loads = loadsOf(site);
  return site.map(({ ticks, mean }) => ticks.map((own, member) => own - loads[member] * mean));
}

/** Whether the residuals repeat after some rounds, on the same member or on its neighbour. */
function repeats(residuals: Float64Array[]): boolean {
  const members = residuals[0].length;
  const power = sumOf(residuals, (round) => sumOf(round, (value) => value * value)) / residuals.length;
  const least = Math.max(LEAST_CORRELATION, significant(members) / Math.sqrt(residuals.length * members));
  const correlates = (lag: number, shift: number) => {
    let sum = 0;
    for (let round = lag; round < residuals.length; round++) {
      const [now, before] = [residuals[round], residuals[round - lag]];
      for (let member = 0; member < members; member++) sum += now[(member + shift) % members] * before[member];
    }
    return sum / (residuals.length - lag) > least * power;
  };
  for (let lag = 1; lag <= Math.min(LONGEST_PERIOD, residuals.length / 3); lag++) if (correlates(lag, 0)) return true;
  return members > 2 && (correlates(1, 1) || correlates(1, members - 1));
}

function isConserved(site: SiteTimes): boolean {
  const members = site[0].ticks.length;
  const mean = sumOf(site, (round) => round.mean) / site.length;
  const loads = loadsOf(site);
  const apart = sumOf(site, ({ ticks }) => sumOf(ticks, (own, member) => (own - loads[member] * mean) ** 2));
  return sumOf(site, (round) => (members * (round.mean - mean)) ** 2) < CONSERVED * apart;
}

/** Noise only ever adds time. Where members fall as far below the usual time as they rise above it, the work itself varies. */
function variesBothWays(site: SiteTimes): boolean {
  // A spike would raise its member's load, and make all its other rounds seem short.
  const usuals = usualTimes(site);
  const loads = loadsOf(
    site.map((round, index) => ({
      ...round,
      ticks: round.ticks.map((own, member) => Math.min(own, SPIKE * usuals[index][member])),
    })),
  );
  const times = site.flatMap(({ ticks }) => {
    const paces = ticks.map((own, member) => own / loads[member] || 0);
    const middle = median(paces);
    return Array.from(paces, (pace) => pace / middle || 1);
  });
  const [low, usual, high] = [0.1, 0.5, 0.9].map((share) => quantile(times, share));
  // Of two members, a spike on one is just as much a shortfall of the other.
  return loads.length > 2 && usual - low >= LEAST_SHORTFALL && usual - low >= (high - usual) * EVEN_SIDES;
}

/** How far chance could carry one member's total from the mean, judged by its own scatter and by that of all. */
function chanceOf(residuals: Float64Array[], member: number): number {
  const members = residuals[0].length;
  const ofAll = sumOf(residuals, (round) => sumOf(round, (value) => value * value)) / members;
  return (
    significant(members) *
    Math.sqrt(
      Math.max(
        ofAll,
        sumOf(residuals, (round) => round[member] ** 2),
      ),
    )
  );
}

/** Fluctuations count if they make the last member late by `least` ticks in all. */
export function unevennessOf(sites: SiteTimes[], least: number): Unevenness {
  const rounds = sites.flat();
  const totals = new Float64Array(rounds[0].ticks.length);
  for (const { ticks } of rounds)
    for (let member = 0; member < totals.length; member++) totals[member] += ticks[member];
  const [most, mean] = [maxOf(totals), sumOf(totals) / totals.length];
  const slow = [...totals.keys()].filter((member) => totals[member] - mean > SLOW * (most - mean));
  const isOneAtATime = sumOf(rounds, ({ ticks }) => maxOf(ticks)) >= NEARLY_ALL * sumOf(totals);
  const excess = excessOf(sites);
  // Each further round of a site shows how much of a difference is chance.
  const repeated = sites.filter(({ length }) => length > 1);
  const isRare = sumOf(repeated, ({ length }) => length - 1) < LEAST_ROUNDS - 1 || excessOf(repeated) < excess / 2;
  const described = (...shapes: Shape[]) => ({ totals, slow, shapes, isOneAtATime, isRare, rounds: rounds.length });

  const ofSlow = rounds.map(({ ticks, mean }) =>
    maxOf(
      slow.map((member) => ticks[member] - mean),
      0,
    ),
  );
  const staysPut = sumOf(ofSlow) >= STAYS_PUT * excess;
  const main = maxBy(sites, (site) => excessOf([site]));
  if (isRare) return described(staysPut ? 'recurring' : 'mixed');

  const residuals = sites.flatMap(residualsOf);
  const fluctuation = sumOf(residuals, (round) => maxOf(round));
  const isSteady = most - mean > chanceOf(residuals, totals.indexOf(most));
  const isPatterned = main.length >= LEAST_ROUNDS && (isConserved(main) || repeats(residualsOf(main)));
  const half = maxOf(ofSlow) / 2;
  const recurs = slow.length === 1 && ofSlow.filter((ticks) => ticks > half).length >= LEAST_REPEATS;
  if (staysPut && (isSteady ? isPatterned : recurs)) return described('recurring');
  if (!staysPut && fluctuation < (1 - STAYS_PUT) * excess) return described('mixed');
  const onTop: Shape[] = fluctuation < least ? [] : [isPatterned ? 'moving' : variesBothWays(main) ? 'mixed' : 'noise'];
  return isSteady ? described('steady', ...onTop) : described(...onTop);
}

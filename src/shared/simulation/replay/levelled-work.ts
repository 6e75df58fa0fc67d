import { sumOf } from '../../base/lists';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import type { MeasuredRun } from './measured-run';
import { pathsInside } from './paths';
import { joinedUpToCalls, loadsOf, type SiteTimes, timesBySite, usualTimes } from './round-times';
import type { Levelling } from './scenario';
import type { Track } from './workload';

/** Work that a location takes over from others, and does at `time`: after the calls that end then, and before one that lasts. */
export interface TakenOver {
  time: Ticks;
  ticks: number;
}

/** By round of the site and by member: the ticks that it should take. */
const targets: Record<Levelling['differences'], (site: SiteTimes, isChosen: boolean[]) => Float64Array[]> = {
  all: (site) => site.map(({ ticks, mean }) => ticks.map(() => mean)),
  steady(site) {
    const loads = loadsOf(site);
    return site.map(({ ticks, mean }) => ticks.map((own, member) => Math.max(0, own - (loads[member] - 1) * mean)));
  },
  slowness(site, isChosen) {
    const others = isChosen.filter((is) => !is).length;
    return site.map(({ ticks }) => {
      const usual = others > 0 ? sumOf(ticks, (own, member) => (isChosen[member] ? 0 : own)) / others : Infinity;
      return ticks.map((own, member) => (isChosen[member] ? Math.min(own, usual) : own));
    });
  },
  spikes: (site) =>
    usualTimes(site).map((usual, index) => usual.map((own, member) => Math.min(own, site[index].ticks[member]))),
};

/** A member whose own part would grow by more than this hardly runs the code, so that part is not where the work goes. */
const MOST_STRETCH = 4;

/** The work of the locations after it was levelled. */
export class LevelledWork {
  /** By row of a track. */
  private readonly work = new Map<LocationIndex, Float64Array>();
  private readonly taken = new Map<LocationIndex, TakenOver[]>();

  /** `workBefore` gives a location's work after all other changes. */
  constructor(
    private readonly measured: MeasuredRun,
    levellings: Levelling[],
    private readonly workBefore: (location: LocationIndex) => Float64Array,
  ) {
    for (const levelling of levellings) {
      const isInCode = pathsInside(measured.workload.trace, levelling.code);
      for (const pool of levelling.pools) if (pool.length > 1) this.level(pool, isInCode, levelling);
    }
  }

  /** By row of its track. */
  workOf(location: LocationIndex): Float64Array {
    const work = this.work.get(location) ?? this.workBefore(location);
    this.work.set(location, work);
    return work;
  }

  get hasTakers(): boolean {
    return this.taken.size > 0;
  }

  /** Latest first. */
  takenOverBy(location: LocationIndex): TakenOver[] {
    return [...(this.taken.get(location) ?? [])].sort((a, b) => b.time - a.time);
  }

  /** For rising times: the new length of the work at that time against the measured one, or null if none is there. */
  paceOf(location: LocationIndex): (time: Ticks) => number | null {
    const levelled = this.work.get(location);
    if (!levelled) return () => null;
    const { length, end, work } = this.measured.workload.track(location);
    let row = 0;
    return (time) => {
      while (row < length && end[row] <= time) row++;
      return row < length && work[row] > 0 ? levelled[row] / work[row] : null;
    };
  }

  private level(pool: LocationIndex[], isInCode: Uint8Array, { differences, before, ranks }: Levelling): void {
    const { workload } = this.measured;
    const rounds = this.measured.rounds(pool);
    const [tracks, works] = [
      pool.map((location) => workload.track(location)),
      pool.map((location) => this.workOf(location)),
    ];
    const chosen = new Set(ranks);
    const isChosen = pool.map((location) => chosen.has(workload.trace.definitions.locations[location].rank));
    const sites = timesBySite(workload, rounds, isInCode, (location) => this.workOf(location));
    for (const site of differences === 'spikes' ? joinedUpToCalls(sites, rounds) : sites) {
      if (before && !before.includes(rounds.callOfSite[rounds.site[site[0].round]])) continue;
      for (const [index, wanted] of targets[differences](site, isChosen).entries()) {
        const { round, last, ticks } = site[index];
        for (let member = 0; member < pool.length; member++) {
          if (wanted[member] === ticks[member]) continue;
          const [track, work, first] = [tracks[member], works[member], rounds.firstRows[member]];
          const factor = wanted[member] / ticks[member];
          if (factor > MOST_STRETCH)
            this.takeOver(pool[member], track, first[round], first[last + 1], wanted[member] - ticks[member]);
          else
            for (let row = first[round]; row < first[last + 1]; row++)
              if (isInCode[track.path[row]]) work[row] *= factor;
        }
      }
    }
  }

  /** The work goes where the member idled while another did it: before its longest wait, or else at the round's end. */
  private takeOver(
    location: LocationIndex,
    { start, end, work }: Track,
    from: number,
    to: number,
    ticks: number,
  ): void {
    let [time, longest] = [end[to - 1] ?? start[0], ticks];
    for (let row = from; row < to; row++) {
      const idle = end[row] - start[row] - work[row];
      if (idle >= longest) [time, longest] = [start[row], idle];
    }
    if (!this.taken.get(location)?.push({ time, ticks })) this.taken.set(location, [{ time, ticks }]);
  }
}

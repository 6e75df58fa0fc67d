import { maxOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import type { Rank } from '../../trace/definitions';
import { RAMP_SLOPE } from './amortise';
import type { HappenedBefore } from './happened-before';
import { type Knot, type Knots, ROUNDING_MARGIN, shiftAt } from './knots';
import { alignedTime, type LinearCorrections } from './offsets';

/** Finds the sources that a ramp might push past their arrivals, with the most that they may move. */
export class Limits {
  private readonly clocks: { jumps: Knots; highest: number }[];

  constructor(
    private readonly relation: HappenedBefore,
    private readonly lines: LinearCorrections,
    private readonly jumpsOf: (rank: Rank) => Knots,
    private readonly latency: number,
  ) {
    this.clocks = new Array(relation.definitions.processes.length);
  }

  ofMessages(rank: Rank): Knot[] {
    const limits: Knot[] = [];
    if (this.clockOf(rank).highest === 0) return limits;
    const { firstLocation, locationCount } = this.relation.definitions.processes[rank];
    for (let location = firstLocation; location < firstLocation + locationCount; location++) {
      const { length, time, peer, peerTime } = this.relation.linksOf(location, 'sends');
      for (let link = 0; link < length; link++)
        this.add(limits, rank, time[link], this.corrected(peer[link], peerTime[link]));
    }
    return limits;
  }

  /** By rank. */
  ofCollectives(): Knot[][] {
    const { relation } = this;
    const limits = relation.definitions.processes.map((): Knot[] => []);
    for (let instance = 0; instance < relation.communication.instances.length; instance++) {
      const [ranks, times, deadlines]: number[][] = [[], [], []];
      relation.visit(instance, {
        source(rank, time) {
          ranks.push(rank);
          times.push(time);
          deadlines.push(Infinity);
        },
        arrival: (rank, time) => {
          const last = deadlines.length - 1;
          if (last >= 0) deadlines[last] = Math.min(deadlines[last], this.corrected(rank, time));
        },
      });
      for (let source = ranks.length - 1, deadline = Infinity; source >= 0; source--) {
        deadline = Math.min(deadline, deadlines[source]);
        this.add(limits[ranks[source]], ranks[source], times[source], deadline);
      }
    }
    return limits;
  }

  private add(limits: Knot[], rank: Rank, raw: number, deadline: number): void {
    const { jumps, highest } = this.clockOf(rank);
    const time = alignedTime(this.lines, rank, raw);
    const room = deadline - Math.max(this.latency, ROUNDING_MARGIN) - time;
    if (room >= highest) return;
    const next = firstAbove(jumps.time, time);
    if (next === jumps.time.length) return;
    const shift = Math.max(room, shiftAt(jumps, time));
    if (highest - RAMP_SLOPE * (jumps.time[next] - time) > shift) limits.push({ time, shift });
  }

  private corrected(rank: Rank, raw: number): number {
    const time = alignedTime(this.lines, rank, raw);
    return time + shiftAt(this.clockOf(rank).jumps, time);
  }

  private clockOf(rank: Rank) {
    if (!this.clocks[rank]) {
      const jumps = this.jumpsOf(rank);
      this.clocks[rank] = { jumps, highest: maxOf(jumps.shift, 0) };
    }
    return this.clocks[rank];
  }
}

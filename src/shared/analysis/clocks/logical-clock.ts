import { NONE, type Rank, type Ticks, type TimeRange } from '../../trace/definitions';
import { promisedFlows } from '../matching/data-flow';
import type { InstanceIndex } from '../matching/instances';
import { ARRIVALS_AT_HAND, type ArrivalQueues } from './arrivals';
import type { HappenedBefore, OrderVisitor } from './happened-before';
import { type Knots, ROUNDING_MARGIN, shiftAt } from './knots';
import { alignedTime, type LinearCorrections } from './offsets';

/** The sources of a collective, on aligned clocks, for as long as the sweep has not passed all its arrivals. */
class Gathering implements OrderVisitor {
  readonly ranks: Rank[] = [];
  readonly times: number[] = [];
  /** By source, as far as that is known: the one up to it that is latest after correction. */
  readonly latest: number[] = [];
  arrivalsLeft = 0;

  /** `sourcesBefore` is kept for a scan. In other collectives, each arrival follows all sources. */
  constructor(
    private readonly lines: LinearCorrections,
    private readonly sourcesBefore: Map<Rank, number> | null,
  ) {}

  source(rank: Rank, time: Ticks): void {
    this.ranks.push(rank);
    this.times.push(alignedTime(this.lines, rank, time));
  }

  arrival(rank: Rank): void {
    this.sourcesBefore?.set(rank, this.ranks.length);
    this.arrivalsLeft++;
  }

  sourcesOf(rank: Rank): number {
    return this.sourcesBefore?.get(rank) ?? this.ranks.length;
  }
}

/**
 * The forward pass of the controlled logical clock: each arrival that would precede its source makes its clock
 * jump. `latency` is added only to links that ran backwards by themselves. Demanding it of all would make clocks
 * whose messages are really quicker push each other ahead without end.
 */
export class ForwardPass {
  private readonly jumps: { time: number[]; shift: number[] }[];
  private readonly gatherings = new Map<InstanceIndex, Gathering>();
  /** By rank: the aligned time of its next arrival, or NaN. */
  private readonly nextTime: Float64Array;
  /** Ranks that wait for the one above them. By rank: whether it is among them, and the time that it must reach. */
  private readonly stack: Int32Array;
  private top = NONE;
  private readonly active: Uint8Array;
  private readonly until: Float64Array;

  constructor(
    private readonly relation: HappenedBefore,
    private readonly arrivals: ArrivalQueues,
    private readonly lines: LinearCorrections,
    private readonly latency: number,
  ) {
    const { processes } = relation.definitions;
    this.jumps = processes.map(() => ({ time: [], shift: [] }));
    this.nextTime = Float64Array.from(processes.keys(), (rank) => this.timeOfNext(rank));
    this.stack = new Int32Array(processes.length);
    this.active = new Uint8Array(processes.length);
    this.until = new Float64Array(processes.length);
  }

  /** Gives each rank's jumps. All ranks cross one span of the run before the next, so that few collectives are open. */
  sweep({ from, to }: TimeRange, spans = Math.ceil(this.arrivals.length / ARRIVALS_AT_HAND)): Knots[] {
    for (let span = 1; span <= spans; span++)
      for (let rank = 0; rank < this.jumps.length; rank++)
        this.advance(rank, span < spans ? from + ((to - from) * span) / spans : Infinity);
    return this.jumps;
  }

  private advance(start: Rank, time: number): void {
    const { stack, nextTime, until, active, lines } = this;
    const { rows, next } = this.arrivals;
    this.mustAdvance(start, time);
    while (this.top >= 0) {
      const rank = stack[this.top];
      if (!(nextTime[rank] <= until[rank])) {
        active[rank] = 0;
        this.top--;
        continue;
      }
      const origin = rows.origin[next[rank]];
      if (origin < 0) this.gather(rank, ~origin);
      else {
        const sent = alignedTime(lines, origin, rows.sent[next[rank]]);
        if (this.mustAdvance(origin, sent)) continue;
        this.follow(rank, origin, sent);
        this.pass(rank);
      }
    }
  }

  /** Puts a rank on the stack if its clock is not yet known at the time. */
  private mustAdvance(rank: Rank, time: number): boolean {
    // An active rank is already past this time, unless the links form a cycle, which no clock can repair.
    if (this.active[rank] || !(this.nextTime[rank] <= time)) return false;
    this.stack[++this.top] = rank;
    this.active[rank] = 1;
    this.until[rank] = time;
    return true;
  }

  /** Passes the rank's arrival in a collective, unless the rank of a source must be advanced first. */
  private gather(rank: Rank, instance: InstanceIndex): void {
    const gathering = this.gatherings.get(instance) ?? this.open(instance);
    const { ranks, times, latest } = gathering;
    const corrected = (source: number) => times[source] + shiftAt(this.jumps[ranks[source]], times[source]);
    const sources = gathering.sourcesOf(rank);
    for (let source = latest.length; source < sources; source++) {
      if (this.mustAdvance(ranks[source], times[source])) return;
      latest.push(source > 0 && corrected(latest[source - 1]) > corrected(source) ? latest[source - 1] : source);
    }
    if (sources > 0) this.follow(rank, ranks[latest[sources - 1]], times[latest[sources - 1]]);
    if (--gathering.arrivalsLeft === 0) this.gatherings.delete(instance);
    this.pass(rank);
  }

  private open(instance: InstanceIndex): Gathering {
    const isScan = promisedFlows[this.relation.communication.instances.operation[instance]] === 'prefix';
    const gathering = new Gathering(this.lines, isScan ? new Map() : null);
    this.relation.visit(instance, gathering);
    this.gatherings.set(instance, gathering);
    return gathering;
  }

  /** Makes the rank's next arrival follow a source. */
  private follow(rank: Rank, sender: Rank, sent: number): void {
    const time = this.nextTime[rank];
    const needed = sent + shiftAt(this.jumps[sender], sent) - time;
    const own = this.jumps[rank];
    if (needed <= 0 || needed <= shiftAt(own, time) + ROUNDING_MARGIN / 2) return;
    const jump = own.time.at(-1) === time ? own.time.length - 1 : own.time.length;
    own.time[jump] = time;
    own.shift[jump] = needed + (sent > time ? this.latency : ROUNDING_MARGIN);
  }

  private pass(rank: Rank): void {
    this.arrivals.drop(rank);
    this.nextTime[rank] = this.timeOfNext(rank);
  }

  private timeOfNext(rank: Rank): number {
    return alignedTime(this.lines, rank, this.arrivals.rows.time[this.arrivals.next[rank]]);
  }
}

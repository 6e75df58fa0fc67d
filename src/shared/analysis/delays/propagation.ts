import { type LocationIndex, NONE } from '../../trace/definitions';
import { Pattern, type Waits } from '../waits/waits';
import type { DelayCosts } from './delay-costs';
import { RangeValues } from './range-values';
import { idleWorkers, type SerialPhases } from './serial-phases';
import type { Slab } from './slab';

/** Passes each wait's cost back to the waits that caused it. A wait is settled after all that it helped to cause. */
export class Propagation {
  readonly totals: Omit<DelayCosts, 'causes'>;
  /** For each wait: the waiting that followed from each of its ticks, and the largest share of it that one wait took on. */
  private readonly passedOn: RangeValues;
  /** The same for the time of idle workers, and how many each wait itself leaves idle. Null without workers. */
  private readonly idle: { passedOn: RangeValues; workers: Int32Array } | null;
  private readonly waitingBefore: Float64Array;
  /** By location: its rows from here on are settled. */
  private readonly settled: Int32Array;

  constructor(
    private readonly waits: Waits,
    serial: SerialPhases[],
  ) {
    const { length, start, end } = waits;
    const column = () => new Float32Array(new SharedArrayBuffer(4 * length));
    this.totals = {
      explained: 0,
      unattributed: 0,
      shutdown: 0,
      indirectShare: column(),
      propagatingShare: column(),
      caused: column(),
    };
    this.passedOn = new RangeValues(length);
    this.idle = serial.length > 0 ? { passedOn: new RangeValues(length), workers: idleWorkers(waits, serial) } : null;
    this.settled = waits.first.slice(1);
    this.waitingBefore = new Float64Array(length + 1);
    for (let wait = 0; wait < length; wait++)
      this.waitingBefore[wait + 1] = this.waitingBefore[wait] + (end.get(wait) - start.get(wait));
  }

  /** Sets the factors of every wait in the slab. Each location works backwards for as long as nothing blocks it. */
  settle(slab: Slab): void {
    const { settled } = this;
    const { causeLocation } = this.waits;
    const { from, first } = slab;
    const { wait: waitOf, firstWait, endWait } = slab.compared;
    const length = first[from.length];
    /** By location: from a row of `waits` to that of `compared`. */
    const offset = from.map((wait, location) => first[location] - wait);
    const blockedBy = (row: number) => {
      const cause = causeLocation.get(waitOf[row]);
      return endWait[row] > Math.max(firstWait[row], cause === NONE ? 0 : from[cause])
        ? endWait[row] - 1 + offset[cause]
        : NONE;
    };
    const blocked = new Int32Array(length);
    const blockers = new Int32Array(length);
    for (let row = 0; row < length; row++) {
      blocked[row] = blockedBy(row);
      if (blocked[row] !== NONE) blockers[blocked[row]]++;
    }

    const ready = Array.from(from.keys());
    for (let left = length; left > 0; ) {
      let location = ready.pop();
      if (location === undefined) {
        location = this.latestUnsettled(slab);
        blockers[settled[location] - 1 + offset[location]] = 0;
      }
      for (; settled[location] > from[location] && blockers[settled[location] - 1 + offset[location]] <= 0; left--) {
        const row = --settled[location] + offset[location];
        this.settleWait(slab, row);
        const cause = causeLocation.get(waitOf[row]);
        if (blocked[row] !== NONE && --blockers[blocked[row]] === 0 && endWait[row] === settled[cause])
          ready.push(cause);
      }
    }
  }

  /** Only waits that end at the same tick can block each other in a circle. This picks one to break it. */
  private latestUnsettled({ from }: Slab): LocationIndex {
    const { settled, waits } = this;
    let latest = NONE;
    for (let location = 0; location < from.length; location++) {
      if (settled[location] === from[location]) continue;
      if (latest === NONE || waits.end.get(settled[location] - 1) > waits.end.get(settled[latest] - 1))
        latest = location;
    }
    return latest;
  }

  private settleWait(slab: Slab, row: number): void {
    const { waits, totals, passedOn, waitingBefore } = this;
    const rows = slab.compared;
    const wait = rows.wait[row];
    const ticks = waits.end.get(wait) - waits.start.get(wait);
    passedOn.read(wait);
    const caused = passedOn.sum * ticks;
    totals.caused[wait] = caused;
    totals.propagatingShare[wait] = passedOn.most;
    const atShutdown = waits.pattern.get(wait) === Pattern.waitAtFinalize;
    if (atShutdown) totals.shutdown += ticks;
    else totals.explained += ticks;

    const first = rows.firstWait[row];
    const end =
      first < rows.endWait[row] ? Math.min(rows.endWait[row], this.settled[waits.causeLocation.get(wait)]) : first;
    const waiting = first < end ? waitingBefore[end] - waitingBefore[first] : 0;
    const reasons = rows.delay[row] + waiting;
    const short = reasons > 0 ? Math.min(1, ticks / reasons) : 0;
    const long = reasons > 0 ? caused / reasons : 0;
    rows.shortFactor[row] = short;
    rows.longFactor[row] = long;
    totals.unattributed += (atShutdown ? 0 : Math.max(0, ticks - reasons)) + (reasons > 0 ? 0 : caused);
    totals.indirectShare[wait] = (short * waiting) / ticks;
    passedOn.contribute(first, end, short + long, short);

    const { idle } = this;
    idle?.passedOn.read(wait);
    rows.idleFactor[row] = idle && reasons > 0 ? ((idle.passedOn.sum + idle.workers[wait]) * ticks) / reasons : 0;
    idle?.passedOn.contribute(first, end, rows.idleFactor[row], 0);
  }
}

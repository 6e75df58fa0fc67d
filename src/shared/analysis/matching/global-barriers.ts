import { minOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import type { Definitions, Rank, Ticks } from '../../trace/definitions';
import type { DoubleColumn } from '../../trace/paged-column';
import { type CollectiveIndex, collectiveOperations, OperationFlag } from '../../trace/tables';
import type { Tables } from './communication';
import { endRow, firstRow } from './rows';

/** No member leaves one of these before all have entered it. */
const synchronises = collectiveOperations.map((name) => /^(barrier|allreduce|allgather|alltoall)$/.test(name));

/** Enough barriers on each side of a time to find one at which two ranks arrived together. */
const BARRIERS_COMPARED = 16;
/** Quartz clocks drift apart by less than this share of the elapsed time. */
const MOST_DRIFT = 1e-4;

/** The collectives that hold up all ranks. They tell how far two clocks can be apart, without any message. */
export class GlobalBarriers {
  /** By rank, on its own clock: when it entered and left each. */
  readonly entries: Float64Array[];
  private readonly exits: Float64Array[];

  constructor({ collectives }: Tables, { processes, communicators }: Definitions) {
    const { operation, communicator, flags, posted, time } = collectives;
    const holdsAll = (row: CollectiveIndex) =>
      synchronises[operation.get(row)] &&
      !(flags.get(row) & OperationFlag.nonBlocking) &&
      communicators[communicator.get(row)]?.members.length === processes.length;
    const timesOf = (column: DoubleColumn) => {
      const times = processes.map((process) => {
        const from = firstRow(collectives, process);
        const own = column.slice(from, endRow(collectives, process));
        return own.filter((_, index) => holdsAll(from + index)).sort();
      });
      const reachedByAll = minOf(times.map(({ length }) => length));
      return times.map((own) => own.subarray(0, reachedByAll));
    };
    this.entries = timesOf(posted);
    this.exits = timesOf(time);
  }

  /** The earliest that the receiver's clock can have shown when the sender's showed `time`. */
  earliestOn(receiver: Rank, sender: Rank, time: Ticks): Ticks {
    const [entered, left] = [this.entries[receiver], this.exits[sender]];
    const next = firstAtLeast(left, time);
    const end = Math.min(left.length, next + BARRIERS_COMPARED);
    let earliest = -Infinity;
    for (let barrier = Math.max(0, next - BARRIERS_COMPARED); barrier < end; barrier++) {
      const elapsed = time - left[barrier];
      earliest = Math.max(earliest, entered[barrier] + elapsed - MOST_DRIFT * Math.abs(elapsed));
    }
    return earliest;
  }
}

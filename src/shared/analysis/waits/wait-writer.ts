import { firstAtLeast } from '../../base/sorted';
import { PIECE_ROWS, type RowStorage, RowWriter, type StoredRows } from '../../index/stored-rows';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import type { AllRows, CallIndex } from '../../trace/tables';
import type { Communication, PollingLoops } from '../matching/communication';
import type { Part } from '../parts';
import type { LatestCauses } from './latest-causes';
import type { ProcessRows } from './process-rows';
import type { SortedWaits } from './unordered-waits';
import { isForReceiver, isForSender, Pattern, WaitFlag, waitSchema } from './waits';

function pollingPatternOf(pattern: number): number {
  if (isForSender[pattern]) return Pattern.pollingForSender;
  return isForReceiver[pattern] ? Pattern.pollingForReceiver : Pattern.pollingForCollective;
}

const LEAST_PIECE_ROWS = 128;

/** Writes the waits of one location after another in time order, and cuts off what an earlier one covers. */
export class WaitWriter {
  /** The first `length` are not yet in `stored`. */
  private readonly rows = allocateTable(waitSchema, PIECE_ROWS);
  private length = 0;
  private readonly stored: RowWriter<typeof waitSchema>;
  private readonly first = [0];
  private coveredUntil: Ticks = -Infinity;
  private nextUnordered: number;
  private readonly calls: AllRows<'calls'>;
  private readonly loops: PollingLoops;

  constructor(
    { calls, pollingLoops }: Communication,
    private readonly own: ProcessRows,
    private readonly unordered: SortedWaits,
    part: Part,
    storage: RowStorage,
  ) {
    this.calls = calls;
    this.loops = pollingLoops;
    this.nextUnordered = firstAtLeast(unordered.location, part.firstLocation);
    this.stored = new RowWriter(waitSchema, storage);
  }

  /** In each call, the waits for these causes follow each other, and each gets what the one before has left. */
  writeLocation(location: LocationIndex, senders: LatestCauses, others: LatestCauses, members: LatestCauses): void {
    const { calls, loops } = this;
    const { from } = this.own.calls;
    const { enter } = this.own.calls.rows;
    this.coveredUntil = -Infinity;
    let nextLoop = loops.first[location];
    for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++) {
      this.writeUnordered(location, enter[call - from]);
      const loop = nextLoop < loops.length && loops.call.get(nextLoop) === call ? nextLoop++ : NONE;
      this.writeCall(call, loop, senders);
      if (!others.isEmpty) this.writeCall(call, loop, others);
      if (!members.isEmpty) this.writeCall(call, loop, members);
    }
    this.writeUnordered(location, Infinity);
    // Times are stored as differences, and those between two locations would need a wide column.
    if (this.length >= LEAST_PIECE_ROWS) this.flush();
    this.first.push(this.stored.length + this.length);
  }

  finish(): StoredRows {
    this.flush();
    return this.stored.finish(Int32Array.from(this.first));
  }

  private writeCall(call: CallIndex, loop: number, { rows: causes, firstCall }: LatestCauses): void {
    const cause = call - firstCall;
    if (causes.time[cause] === -Infinity) return;
    const { loops } = this;
    const { enter, leave } = this.own.calls.rows;
    const end = Math.min(causes.time[cause], causes.limit[cause], leave[cause]);
    const pattern = causes.pattern[cause];
    if (loop !== NONE && this.open(enter[cause], Math.min(end, loops.end.get(loop))))
      this.close(call, causes, cause, pollingPatternOf(pattern), WaitFlag.inferred);
    if (this.open(loop === NONE ? enter[cause] : loops.entered.get(loop), end))
      this.close(call, causes, cause, pattern, causes.flags[cause]);
  }

  private close(call: CallIndex, causes: LatestCauses['rows'], cause: number, pattern: number, flags: number): void {
    const { rows } = this;
    const row = this.length++;
    rows.pattern[row] = pattern;
    rows.flags[row] = flags;
    rows.call[row] = call;
    rows.operation[row] = causes.operation[cause];
    rows.causeLocation[row] = causes.location[cause];
    rows.causeTime[row] = causes.time[cause];
  }

  private writeUnordered(location: LocationIndex, until: Ticks): void {
    const { unordered } = this;
    for (; this.nextUnordered < unordered.length; this.nextUnordered++) {
      const from = this.nextUnordered;
      if (unordered.location[from] !== location || unordered.start[from] >= until) return;
      if (!this.open(unordered.start[from], unordered.end[from])) continue;
      const { rows } = this;
      const row = this.length++;
      rows.pattern[row] = unordered.pattern[from];
      rows.flags[row] = unordered.flags[from];
      rows.call[row] = unordered.call[from];
      rows.operation[row] = unordered.operation[from];
      rows.causeLocation[row] = unordered.causeLocation[from];
      rows.causeTime[row] = unordered.causeTime[from];
    }
  }

  private flush(): void {
    this.stored.add(this.rows, 0, this.length);
    this.length = 0;
  }

  /** Sets the times of the next row, unless nothing remains of them. */
  private open(start: Ticks, end: Ticks): boolean {
    const from = Math.max(start, this.coveredUntil);
    if (end <= from) return false;
    if (this.length === this.rows.length) this.flush();
    this.rows.start[this.length] = from;
    this.rows.end[this.length] = this.coveredUntil = end;
    return true;
  }
}

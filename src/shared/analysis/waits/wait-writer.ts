import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { allocateTable, columnOf, type Table } from '../../trace/table';
import type { AllRows, CallIndex } from '../../trace/tables';
import type { Communication, PollingLoops } from '../matching/communication';
import type { LatestCauses } from './latest-causes';
import type { UnorderedWaits } from './unordered-waits';
import { isForReceiver, isForSender, Pattern, WaitFlag, type Waits, waitSchema } from './waits';

function pollingPatternOf(pattern: number): number {
  if (isForSender[pattern]) return Pattern.pollingForSender;
  return isForReceiver[pattern] ? Pattern.pollingForReceiver : Pattern.pollingForCollective;
}

/** Writes the waits of one location after another in time order, and cuts off what an earlier one covers. */
export class WaitWriter {
  private rows: Table<typeof waitSchema>;
  private readonly first: Int32Array;
  private length = 0;
  private coveredUntil: Ticks = -Infinity;
  private readonly unorderedByTime: Int32Array;
  private nextUnordered = 0;
  private readonly calls: AllRows<'calls'>;
  private readonly loops: PollingLoops;

  constructor(
    { calls, pollingLoops }: Communication,
    private readonly unordered: UnorderedWaits,
  ) {
    this.calls = calls;
    this.loops = pollingLoops;
    this.unorderedByTime = unordered.order();
    // Pages that are never written take no memory, and few calls hold two waits.
    this.rows = allocateTable(waitSchema, calls.length + this.unorderedByTime.length, SharedArrayBuffer);
    this.first = new Int32Array(new SharedArrayBuffer(calls.first.byteLength));
  }

  /** In each call, the waits for these causes follow each other, and each gets what the one before has left. */
  writeLocation(location: LocationIndex, senders: LatestCauses, others: LatestCauses, members: LatestCauses): void {
    const { calls, loops } = this;
    this.coveredUntil = -Infinity;
    let nextLoop = loops.first[location];
    for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++) {
      this.writeUnordered(location, calls.enter[call]);
      const loop = nextLoop < loops.length && loops.call[nextLoop] === call ? nextLoop++ : NONE;
      this.writeCall(call, loop, senders);
      this.writeCall(call, loop, others);
      if (!members.isEmpty) this.writeCall(call, loop, members);
    }
    this.writeUnordered(location, Infinity);
    this.first[location + 1] = this.length;
  }

  finish(): Waits {
    const { length, first } = this;
    const columns = Object.keys(waitSchema).map((name) => [name, columnOf(this.rows, name).subarray(0, length)]);
    return { ...Object.fromEntries(columns), length, first };
  }

  private writeCall(call: CallIndex, loop: number, { rows: causes, firstCall }: LatestCauses): void {
    const cause = call - firstCall;
    if (causes.time[cause] === -Infinity) return;
    const { calls, loops } = this;
    const end = Math.min(causes.time[cause], causes.limit[cause], calls.leave[call]);
    const pattern = causes.pattern[cause];
    if (loop !== NONE && this.open(calls.enter[call], Math.min(end, loops.end[loop])))
      this.close(call, causes, cause, pollingPatternOf(pattern), WaitFlag.inferred);
    if (this.open(loop === NONE ? calls.enter[call] : loops.entered[loop], end))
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
    const { unorderedByTime } = this;
    const unordered = this.unordered.table.rows;
    for (; this.nextUnordered < unorderedByTime.length; this.nextUnordered++) {
      const from = unorderedByTime[this.nextUnordered];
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

  private grow(): void {
    const rows = allocateTable(waitSchema, 2 * this.length, SharedArrayBuffer);
    for (const name in waitSchema) columnOf(rows, name).set(columnOf(this.rows, name));
    this.rows = rows;
  }

  /** Sets the times of the next row, unless nothing remains of them. */
  private open(start: Ticks, end: Ticks): boolean {
    const from = Math.max(start, this.coveredUntil);
    if (end <= from) return false;
    if (this.length === this.rows.length) this.grow();
    this.rows.start[this.length] = from;
    this.rows.end[this.length] = this.coveredUntil = end;
    return true;
  }
}

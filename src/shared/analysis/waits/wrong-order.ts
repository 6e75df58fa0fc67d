import { NONE, type Process, type Ticks } from '../../trace/definitions';
import type { CallIndex, ReceiveIndex } from '../../trace/tables';
import type { Communication } from '../matching/communication';
import type { LatestCauses } from './latest-causes';
import type { ProcessRows } from './process-rows';
import { WaitFlag } from './waits';

/** How many Late Senders of a thread stay under watch. */
const MOST_WATCHED_WAITS = 100;

/** Marks each Late Sender during which an older message was under way, which a later call received. */
export class WrongOrder {
  /** By call of the process: the receive whose message was sent first, and when. */
  private oldest = new Int32Array(0);
  private oldestSent = new Float64Array(0);
  /** The unmarked Late Senders, in order: the call, when its message was sent, and the latest such time so far. */
  private watched = new Int32Array(0);
  private sent = new Float64Array(0);
  private latestSent = new Float64Array(0);
  private from = 0;
  private to = 0;

  constructor(
    private readonly communication: Communication,
    private readonly own: ProcessRows,
  ) {}

  mark(process: Process, lateSenders: LatestCauses): void {
    const { calls, sends } = this.communication;
    const { rows, firstCall } = lateSenders;
    const { from, rows: receives } = this.own.receives;
    this.findOldest(firstCall, this.own.calls.length);
    for (let thread = 0; thread < process.locationCount; thread++) {
      const location = process.firstLocation + thread;
      this.from = this.to = 0;
      for (let row = calls.first[location] - firstCall, end = calls.first[location + 1] - firstCall; row < end; row++) {
        if (this.oldest[row] === NONE) continue;
        this.markNewerThan(this.oldestSent[row], this.oldest[row], lateSenders);
        const receive = rows.operation[row] - from;
        if (rows.time[row] > -Infinity && receives.call[receive] === firstCall + row)
          this.watch(row, sends.time.get(receives.partner[receive]));
      }
    }
  }

  private findOldest(firstCall: CallIndex, callCount: number): void {
    if (callCount > this.oldest.length) {
      this.oldest = new Int32Array(callCount);
      this.oldestSent = new Float64Array(callCount);
      this.watched = new Int32Array(callCount);
      this.sent = new Float64Array(callCount);
      this.latestSent = new Float64Array(callCount);
    }
    const { oldest, oldestSent } = this;
    const { time } = this.communication.sends;
    const { from, length, rows } = this.own.receives;
    const { partner, call } = rows;
    oldest.fill(NONE, 0, callCount);
    for (let index = 0; index < length; index++) {
      if (partner[index] === NONE || call[index] === NONE) continue;
      const row = call[index] - firstCall;
      const sent = time.get(partner[index]);
      if (oldest[row] !== NONE && oldestSent[row] <= sent) continue;
      oldest[row] = from + index;
      oldestSent[row] = sent;
    }
  }

  private watch(row: number, sent: Ticks): void {
    const position = this.to++;
    this.watched[position] = row;
    this.sent[position] = sent;
    this.latestSent[position] = position > this.from ? Math.max(sent, this.latestSent[position - 1]) : sent;
    if (this.to - this.from > MOST_WATCHED_WAITS) this.from++;
  }

  private markNewerThan(time: Ticks, older: ReceiveIndex, { rows }: LatestCauses): void {
    const end = this.to;
    while (this.to > this.from && this.latestSent[this.to - 1] > time) this.to--;
    for (let position = this.to; position < end; position++) {
      const row = this.watched[position];
      if (this.sent[position] <= time) this.watch(row, this.sent[position]);
      else {
        const { peer } = this.communication.receives;
        const same = peer.get(rows.operation[row]) === peer.get(older);
        rows.flags[row] |= same ? WaitFlag.wrongOrderSameSource : WaitFlag.wrongOrderOtherSource;
      }
    }
  }
}

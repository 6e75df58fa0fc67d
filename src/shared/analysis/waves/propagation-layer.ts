import { NONE, type Ticks } from '../../trace/definitions';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import { defineLayer } from '../layer';
import { type Delays, onsetsOf } from './delays';
import { delaysLayer } from './delays-layer';
import { Lags, type LagTable } from './lags';
import { LEAST_REAL_WAIT, longWaitsLayer } from './long-waits-layer';
import { isPointToPoint } from './rank-waits';
import type { Spans } from './spans';
import { instantsOf, type LongWait } from './wait-stream';
import { type WaveContext, waveContextLayer } from './wave-context';

const chargeSchema = { wait: 'i32', delay: 'i32', ticks: 'f64' } as const;

export interface Propagation {
  lags: LagTable;
  /** Sorted by `wait`. */
  charges: Table<typeof chargeSchema>;
  /** By delay: its charges in point-to-point calls, and in collectives. */
  waiting: Float64Array;
  collectiveWaiting: Float64Array;
}

/** Follows each delay forwards: a rank that waits for one that lags takes over the lag, as far as it had to wait. */
export const propagationLayer = defineLayer({
  name: 'propagation',
  needs: { context: waveContextLayer, found: delaysLayer, longWaits: longWaitsLayer },
  compute({ context, found: { delays, spans }, longWaits, storage }): Propagation {
    const sweep = new Sweep(context, delays, spans);
    for (const instant of instantsOf(longWaits, storage)) sweep.take(instant);
    return sweep.finish();
  },
});

/** At equal times, delays begin first, then waits end, and last the span does. */
class Sweep {
  private readonly rankOf: Int32Array;
  private readonly lags: Lags;
  private readonly charges = new GrowingTable(chargeSchema);
  private readonly waiting: Float64Array;
  private readonly collectiveWaiting: Float64Array;
  private readonly onsets: Float64Array;
  private readonly delaysInOrder: number[];
  private begun = 0;
  private span = 0;
  /** By location: its wait that ends now and has not been charged. */
  private readonly pending: (LongWait | null)[];

  constructor(
    private readonly context: WaveContext,
    private readonly delays: Delays,
    private readonly spans: Spans,
  ) {
    const { locations, processes } = context.trace.definitions;
    this.rankOf = Int32Array.from(locations, ({ rank }) => rank);
    this.lags = new Lags(processes.length, delays.length);
    this.waiting = new Float64Array(delays.length);
    this.collectiveWaiting = new Float64Array(delays.length);
    const onsets = onsetsOf(delays);
    this.onsets = onsets;
    this.delaysInOrder = [...onsets.keys()].sort((a, b) => onsets[a] - onsets[b]);
    this.pending = locations.map(() => null);
  }

  take(instant: LongWait[]): void {
    const { pending } = this;
    this.beginDelays(instant[0].time);
    for (const wait of instant) if (!wait.endsSpan) pending[wait.location] = wait;
    for (const { location } of instant) {
      // On an ideal network a whole chain of waits ends in one instant. Its causes go first.
      const chain: LongWait[] = [];
      for (let link = pending[location]; link; link = pending[link.cause]) {
        chain.push(link);
        pending[link.location] = null;
      }
      for (let link = chain.pop(); link; link = chain.pop()) this.charge(link, this.context.leastCharge);
    }
    for (const wait of instant) if (wait.endsSpan) this.charge(wait, LEAST_REAL_WAIT);
  }

  finish(): Propagation {
    this.beginDelays(Infinity);
    const { lags, waiting, collectiveWaiting } = this;
    const { length, rows } = this.charges;
    const order = new Int32Array(length).map((_, row) => row).sort((a, b) => rows.wait[a] - rows.wait[b] || a - b);
    return {
      lags: lags.table.finish(),
      charges: reorderedTable(chargeSchema, rows, order),
      waiting,
      collectiveWaiting,
    };
  }

  private beginDelays(until: Ticks): void {
    const { delays, delaysInOrder, onsets, lags } = this;
    for (; this.begun < delays.length && onsets[delaysInOrder[this.begun]] <= until; this.begun++) {
      const delay = delaysInOrder[this.begun];
      // Every span begins with a delay.
      if (onsets[delay] > this.spans.to[this.span]) {
        lags.endAll();
        this.span++;
      }
      const origin = lags.add(delay, this.rankOf[delays.location[delay]], delays.amplitude[delay], onsets[delay]);
      lags.table.rows.until[origin] = delays.end[delay];
    }
  }

  private charge({ wait, location, cause, pattern, start, end, excess, oldest }: LongWait, least: number): void {
    const { lags, charges, rankOf } = this;
    const waiter = rankOf[location];
    for (let left = excess; left >= least; ) {
      const source = lags.largestLead(rankOf[cause], waiter, oldest);
      const ticks = source === NONE ? 0 : Math.min(left, lags.lead(source, waiter));
      if (ticks < least) return;
      left -= ticks;
      const delay = lags.table.rows.delay[source];
      const row = charges.add();
      charges.rows.wait[row] = wait;
      charges.rows.delay[row] = delay;
      charges.rows.ticks[row] = ticks;
      (isPointToPoint[pattern] ? this.waiting : this.collectiveWaiting)[delay] += ticks;
      const lag = lags.add(delay, waiter, ticks, start);
      const { rows } = lags.table;
      if (Math.max(rows.until[source], rows.until[lag]) >= oldest) rows.until[lag] = end;
      if (rows.wait[lag] !== NONE || !isPointToPoint[pattern]) continue;
      rows.wait[lag] = wait;
      rows.waitStart[lag] = start;
      rows.waitEnd[lag] = end;
      rows.waitPattern[lag] = pattern;
      rows.charge[lag] = ticks;
      rows.cause[lag] = source;
    }
  }
}

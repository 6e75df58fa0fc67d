import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';

/**
 * One rank's lag behind its undisturbed course, due to one delay. It began at `time`, and `until` ends its last
 * unbroken series of waits. `wait` is the first point-to-point wait charged to it, or NONE, `charge` that wait's
 * share, and `cause` the row of the rank waited for.
 */
const lagSchema = {
  delay: 'i32',
  rank: 'i32',
  lag: 'f64',
  time: 'time',
  until: 'time',
  wait: 'i32',
  waitStart: 'time',
  waitEnd: 'time',
  waitPattern: 'u8',
  charge: 'f64',
  cause: 'i32',
  /** The same rank's row before. */
  older: 'i32',
} as const;

export type LagTable = Table<typeof lagSchema>;

/** A rank passes on only its latest lags. The older ones have long moved on, and following all would be quadratic. */
const MOST_LAGS_PER_RANK = 16;

export class Lags {
  readonly table = new GrowingTable(lagSchema);
  /** By delay that is under way: the row of each rank that it has reached. */
  private readonly rowsOfDelay: Map<Rank, number>[];
  private readonly newest: Int32Array;
  /** Rows before this belong to delays that have ended. */
  private firstLive = 0;

  constructor(ranks: number, delays: number) {
    this.newest = new Int32Array(ranks).fill(NONE);
    this.rowsOfDelay = Array.from({ length: delays }, () => new Map());
  }

  endAll(): void {
    for (; this.firstLive < this.table.length; this.firstLive++)
      this.rowsOfDelay[this.table.rows.delay[this.firstLive]].clear();
  }

  /** Adds to a rank's lag, and returns its row. */
  add(delay: number, rank: Rank, ticks: number, time: Ticks): number {
    let row = this.rowsOfDelay[delay].get(rank);
    if (row === undefined) {
      row = this.table.add();
      const { rows } = this.table;
      rows.delay[row] = delay;
      rows.rank[row] = rank;
      rows.time[row] = rows.until[row] = time;
      rows.wait[row] = rows.cause[row] = NONE;
      rows.older[row] = this.newest[rank];
      this.newest[rank] = row;
      this.rowsOfDelay[delay].set(rank, row);
    }
    this.table.rows.lag[row] += ticks;
    return row;
  }

  /** By how much the lag in `row` exceeds what `rank` has of the same delay. */
  lead(row: number, rank: Rank): number {
    const { delay, lag } = this.table.rows;
    const own = this.rowsOfDelay[delay[row]].get(rank);
    return own === undefined ? lag[row] : lag[row] - lag[own];
  }

  /**
   * The row of `cause` with the largest lead over `waiter`, or NONE if none has any. A lag whose `until` is before `oldest`
   * counts only if its delay has reached the waiter already.
   */
  largestLead(cause: Rank, waiter: Rank, oldest: Ticks): number {
    const { delay, older, lag, until } = this.table.rows;
    let best = NONE;
    let largest = 0;
    for (
      let row = this.newest[cause], left = MOST_LAGS_PER_RANK;
      row >= this.firstLive && left > 0;
      row = older[row], left--
    ) {
      const lead = lag[row] > largest ? this.lead(row, waiter) : 0;
      if (lead <= largest || (until[row] < oldest && !this.rowsOfDelay[delay[row]].has(waiter))) continue;
      largest = lead;
      best = row;
    }
    return best;
  }
}

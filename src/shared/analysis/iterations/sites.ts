import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import type { IntColumn } from '../../trace/paged-column';
import { RowWindow } from '../../trace/row-window';
import { allocateTable, GrowingTable } from '../../trace/table';
import { markPaths } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import type { Batch } from '../parts';
import type { Waits } from '../waits/waits';
import { Buckets } from './buckets';
import { LEAST_REPEATS, siteSchema } from './call-intervals';
import { HashNumbering, hashPair } from './numbering';

/** Delays only add to a call's waiting, so what it usually waits is read from the low end. */
const USUAL_WAIT_QUANTILE = 0.25;

/** Enough for a quartile. A prime, so that the sample does not fall into step with a period of the program. */
const SAMPLED_CALLS = 499;

const MATCHED = 1;
const UNMATCHED = 2;

/** Calls that complete whichever request is ready, so that their partners vary from one iteration to the next. */
const ANY_ORDER = /(wait|test)(any|some)/i;

/**
 * `site` is NONE for calls that are not MPI's. `span` is the time to the call's entry from when the location was free to
 * go on in the site before. From then on it has only itself to blame. Where the trace does not tell what a call waited
 * for, it is `free` at its end. `partners` is a hash.
 */
const callSchema = {
  site: 'i32',
  span: 'f64',
  partners: 'i32',
  matchState: 'u8',
  free: 'f64',
  waiting: 'f64',
  spare: 'f64',
} as const;

const operationWindow = ({ call, peer }: Communication['sends' | 'receives'], match: IntColumn) =>
  new RowWindow({ call, peer, match });

/**
 * Finds the sites of one batch of a part after another. A site is a call path of one location together with its partner
 * ranks: one place in the program's pattern.
 */
export class SiteFinder {
  readonly sites = new GrowingTable(siteSchema);
  /** These two hold the calls of the batch. */
  readonly calls;
  found = allocateTable(callSchema, 0);
  /** The sends of the batch. */
  readonly sends;
  private readonly receives;
  private readonly waitRows;
  private readonly ids = new HashNumbering();
  private readonly isMpi: Uint8Array;
  private readonly anyOrder: Uint8Array;

  constructor(
    trace: Trace,
    private readonly communication: Communication,
    private readonly waits: Waits,
  ) {
    const { calls, sends, receives } = communication;
    this.calls = new RowWindow({ enter: calls.enter, leave: calls.leave, path: calls.path });
    this.sends = operationWindow(sends, communication.receiveOfSend);
    this.receives = operationWindow(receives, communication.sendOfReceive);
    this.waitRows = new RowWindow({ call: waits.call, start: waits.start, end: waits.end });
    this.isMpi = markPaths(trace, ({ paradigm }) => paradigm === 'mpi');
    this.anyOrder = markPaths(trace, ({ paradigm, name }) => paradigm === 'mpi' && ANY_ORDER.test(name));
  }

  find({ from, to }: Batch): void {
    const { calls, sends, receives } = this.communication;
    this.calls.moveTo(calls.first[from], calls.first[to]);
    this.sends.moveTo(sends.first[from], sends.first[to]);
    this.receives.moveTo(receives.first[from], receives.first[to]);
    this.waitRows.moveTo(this.waits.first[from], this.waits.first[to]);
    const { length, rows } = this.calls;
    if (this.found.length < length) this.found = allocateTable(callSchema, rows.enter.length);
    for (const column of [this.found.partners, this.found.matchState, this.found.waiting]) column.fill(0, 0, length);

    this.addPartners(this.sends, 0);
    this.addPartners(this.receives, 1);
    this.freeFromMessages();
    this.freeFromCollectives({ from, to });
    this.freeFromWaits();
    const firstSite = this.sites.length;
    for (let location = from; location < to; location++)
      this.numberSites(calls.first[location] - this.calls.from, calls.first[location + 1] - this.calls.from);
    this.findUsualWaits(firstSite);
  }

  private addPartners({ length, rows: { call, peer, match } }: SiteFinder['sends'], direction: number): void {
    const { partners, matchState } = this.found;
    const { from } = this.calls;
    for (let row = 0; row < length; row++) {
      if (call[row] === NONE || peer[row] === NONE) continue;
      partners[call[row] - from] += hashPair(peer[row], direction);
      matchState[call[row] - from] |= match[row] === NONE ? UNMATCHED : MATCHED;
    }
  }

  private freeFromMessages(): void {
    const { free, matchState } = this.found;
    const { enter, leave } = this.calls.rows;
    for (let call = 0, { length } = this.calls; call < length; call++)
      free[call] = matchState[call] === MATCHED ? enter[call] : leave[call];
  }

  /** Any member may be held up until the last has entered, and until the first can leave, whatever waits are booked. */
  private freeFromCollectives({ from, to }: Batch): void {
    const { collectives, instanceOfCollective } = this.communication;
    const { lastEntry, firstExit } = this.communication.instanceTimes;
    const { enter, leave } = this.calls.rows;
    for (let row = collectives.first[from]; row < collectives.first[to]; row++) {
      const instance = instanceOfCollective.get(row);
      if (instance === NONE || collectives.call.get(row) === NONE) continue;
      const call = collectives.call.get(row) - this.calls.from;
      this.found.free[call] = Math.min(leave[call], Math.max(enter[call], lastEntry[instance], firstExit[instance]));
      this.found.matchState[call] |= MATCHED;
    }
  }

  private freeFromWaits(): void {
    const { free, waiting } = this.found;
    const { call, start, end } = this.waitRows.rows;
    const { from } = this.calls;
    for (let wait = 0, { length } = this.waitRows; wait < length; wait++) {
      if (call[wait] === NONE) continue;
      const own = call[wait] - from;
      free[own] = Math.max(free[own], end[wait]);
      waiting[own] += end[wait] - start[wait];
    }
  }

  /** For the calls of one location. */
  private numberSites(from: number, to: number): void {
    const { ids, isMpi, anyOrder, sites } = this;
    const { site, span, partners, matchState, free } = this.found;
    const { enter, path } = this.calls.rows;
    const firstSite = sites.length;
    ids.clear();
    for (let call = from, freeSince = Infinity; call < to; call++) {
      if (isMpi[path[call]] || matchState[call]) {
        site[call] = firstSite + ids.idOf(hashPair(path[call], anyOrder[path[call]] ? 0 : partners[call]));
        if (site[call] === sites.length) sites.add();
        span[call] = Math.max(0, enter[call] - freeSince);
        freeSince = free[call];
      } else {
        site[call] = NONE;
        span[call] = 0;
      }
    }
  }

  private findUsualWaits(firstKey: number): void {
    const { site, waiting, spare } = this.found;
    const { length, rows } = this.sites;
    const gathering = { firstKey, most: SAMPLED_CALLS, into: spare };
    const buckets = new Buckets(length - firstKey, site.subarray(0, this.calls.length), waiting, gathering);
    for (let bucket = 0; bucket < buckets.sizes.length; bucket++) {
      if (buckets.sizes[bucket] < LEAST_REPEATS) continue;
      rows.recurs[firstKey + bucket] = 1;
      rows.usualWait[firstKey + bucket] = buckets.quantile(bucket, USUAL_WAIT_QUANTILE);
    }
  }
}

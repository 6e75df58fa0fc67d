import type { Trace } from '../../index/trace';
import { correctedTime } from '../../trace/clock-map';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { allocateTable, GrowingTable } from '../../trace/table';
import { OperationFlag, RecordKind } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import type { Batch } from '../parts';
import { Buckets } from './buckets';
import { groupSchema, LEAST_REPEATS } from './call-intervals';
import { GAP_SECONDS, splitLength } from './interval-splits';
import { HashNumbering, hashPair } from './numbering';
import type { SiteFinder } from './sites';

/**
 * A group as one part finds it. Only all parts together can tell its `kind`, for which `kindKey` stands meanwhile, and
 * whether it is to be split. So one that could be has two more rows, its brief and its long half, from the row `halves`.
 */
export const draftSchema = {
  ...groupSchema,
  location: 'i32',
  firstCall: 'i32',
  kindKey: 'f64',
  isHalf: 'u8',
  halves: 'i32',
} as const;

/** `half` is NONE unless the call's draft has halves. */
const callSchema = { draft: 'i32', half: 'i32', computing: 'f64' } as const;

/** Sorts the intervals of one batch of a part after another into groups. */
export class GroupFinder {
  readonly drafts = new GrowingTable(draftSchema);
  /** For the calls of the batch. In the end, `draft` is the half of a group that has halves. */
  found = allocateTable(callSchema, 0);
  private readonly posts;
  private readonly ids = new HashNumbering();
  private readonly isInitOrFinalize: Uint8Array;
  private readonly isInit: Uint8Array;
  private readonly isFlush: Uint8Array;

  constructor(
    private readonly trace: Trace,
    private readonly communication: Communication,
    private readonly sites: SiteFinder,
  ) {
    this.posts = new RowWindow({ posted: communication.sends.posted, flags: communication.sends.flags });
    this.isInitOrFinalize = pathsWithRole(trace, 'init', 'finalize');
    this.isInit = pathsWithRole(trace, 'init');
    this.isFlush = pathsWithRole(trace, 'flush');
  }

  /** The sites of the batch must have been found. */
  find({ from, to }: Batch): void {
    const { sends } = this.communication;
    const { sites, drafts } = this;
    this.posts.moveTo(sends.first[from], sends.first[to]);
    if (this.found.length < sites.found.length) this.found = allocateTable(callSchema, sites.found.length);
    const draftOfCall = this.found.draft.subarray(0, sites.calls.length).fill(NONE);
    const firstDraft = drafts.length;
    const openings: { call: number; firstDraft: number; endDraft: number }[] = [];
    for (let location = from; location < to; location++) {
      const before = drafts.length;
      const call = this.group(location);
      if (call !== NONE) openings.push({ call, firstDraft: before, endDraft: drafts.length });
    }
    this.sum(draftOfCall);
    for (const { call, firstDraft, endDraft } of openings) draftOfCall[call] = this.open(call, firstDraft, endDraft);
    const gap = GAP_SECONDS * this.trace.definitions.ticksPerSecond;
    const splits = this.measure(draftOfCall, firstDraft, (lengths) => splitLength(lengths, gap));
    if (splits.some(Number.isFinite))
      this.halve(
        draftOfCall,
        firstDraft,
        splits,
        openings.map(({ call }) => call),
      );
  }

  /** Gives the interval after MPI_Init to the recurring one of some drafts that has the most time at its site, or to NONE. */
  private open(call: number, from: number, to: number): number {
    const { site, count, total, opens, longest } = this.drafts.rows;
    const { found } = this.sites;
    let best = NONE;
    for (let draft = from; draft < to; draft++) {
      const fits = site[draft] === found.site[call] && count[draft] >= LEAST_REPEATS;
      if (fits && (best === NONE || total[draft] > total[best])) best = draft;
    }
    if (best === NONE) return NONE;
    opens[best] = 1;
    longest[best] = Math.max(longest[best], found.span[call]);
    return best;
  }

  /** Returns the call that ends the interval after MPI_Init, or NONE. */
  private group(location: LocationIndex): number {
    const { calls, sends } = this.communication;
    const { ids, drafts, isInit, isInitOrFinalize } = this;
    const { draft, computing } = this.found;
    const { site, span } = this.sites.found;
    const {
      from,
      rows: { enter, leave, path },
    } = this.sites.calls;
    const { posted, flags } = this.posts.rows;
    const callOfSend = this.sites.sends.rows.call;
    const flushes = this.flushesOf(location);
    const firstDraft = drafts.length;
    const endSend = sends.first[location + 1] - this.posts.from;
    let send = sends.first[location] - this.posts.from;
    let flush = 0;
    let previous = NONE;
    let opening = NONE;
    ids.clear();
    for (let call = calls.first[location] - from, end = calls.first[location + 1] - from; call < end; call++) {
      if (site[call] === NONE) continue;
      const before = previous;
      previous = call;
      const entered = enter[call];
      // Posts have no row in `calls`, yet they tell the first MPI_Waitany of an exchange from the rest.
      let posts = 0;
      for (; send < endSend && posted[send] <= entered; send++) {
        // In a simulated run a post takes no time, and so has the time of the call that completes it.
        if (posted[send] === entered && callOfSend[send] !== from + call) break;
        posts |= flags[send] & OperationFlag.nonBlocking;
      }
      if (before === NONE) continue;
      while (flush < flushes.length && flushes[flush].to < entered - span[call]) flush++;
      if (flush < flushes.length && flushes[flush].from < entered) continue;
      if (isInit[path[before]]) opening = call;
      if (isInitOrFinalize[path[before]] || isInitOrFinalize[path[call]]) continue;

      draft[call] = firstDraft + ids.idOf(hashPair(site[before], 2 * site[call] + posts));
      computing[call] = Math.max(0, entered - leave[before]);
      if (draft[call] < drafts.length) continue;
      // The lowest bit is for long halves.
      const kindKey = (path[before] * this.trace.callTree.length + path[call]) * 4 + 2 * posts;
      this.addDraft(location, site[call], path[call], kindKey, 0);
    }
    return opening;
  }

  private addDraft(location: LocationIndex, site: number, path: number, kindKey: number, isHalf: number): number {
    const row = this.drafts.add();
    const { rows } = this.drafts;
    rows.location[row] = location;
    rows.site[row] = site;
    rows.path[row] = path;
    rows.kindKey[row] = kindKey;
    rows.isHalf[row] = isHalf;
    rows.halves[row] = NONE;
    return row;
  }

  /** Sets the median and the spread of the drafts from `firstKey` on, and returns what `inspect` says of each one's lengths in time order. */
  private measure(draftOfCall: Int32Array, firstKey: number, inspect?: (lengths: Float64Array) => number): number[] {
    const { span, spare } = this.sites.found;
    const { length, rows } = this.drafts;
    const lengths = new Buckets(length - firstKey, draftOfCall, span, { firstKey, into: spare });
    const said: number[] = [];
    for (let bucket = 0, draft = firstKey; draft < length; bucket++, draft++) {
      if (inspect) said.push(inspect(spare.subarray(lengths.first[bucket], lengths.first[bucket + 1])));
      rows.median[draft] = lengths.quantile(bucket, 0.5);
      rows.spread[draft] = lengths.quantile(bucket, 0.75) - rows.median[draft];
    }
    return said;
  }

  private sum(draftOfCall: Int32Array): void {
    const { firstCall, count, total, computing, longest } = this.drafts.rows;
    const { span } = this.sites.found;
    const computingOfCall = this.found.computing;
    const { from } = this.sites.calls;
    for (let call = 0; call < draftOfCall.length; call++) {
      const draft = draftOfCall[call];
      if (draft === NONE) continue;
      if (count[draft]++ === 0) firstCall[draft] = from + call;
      total[draft] += span[call];
      computing[draft] += computingOfCall[call];
      if (span[call] > longest[draft]) longest[draft] = span[call];
    }
  }

  private halve(draftOfCall: Int32Array, firstDraft: number, splits: number[], openings: number[]): void {
    const { drafts } = this;
    const firstHalf = drafts.length;
    for (let draft = firstDraft; draft < firstHalf; draft++) {
      if (splits[draft - firstDraft] === Infinity) continue;
      const { location, site, path, kindKey } = drafts.rows;
      const [brief] = [0, 1].map((isLong) =>
        this.addDraft(location[draft], site[draft], path[draft], kindKey[draft] + isLong, 1),
      );
      drafts.rows.halves[draft] = brief;
    }
    const { halves } = drafts.rows;
    const { span } = this.sites.found;
    const isHalved = (call: number) => draftOfCall[call] !== NONE && halves[draftOfCall[call]] !== NONE;
    const halfOfCall = this.found.half.subarray(0, draftOfCall.length).fill(NONE);
    for (let call = 0; call < draftOfCall.length; call++) {
      const draft = draftOfCall[call];
      if (isHalved(call)) halfOfCall[call] = halves[draft] + Number(span[call] > splits[draft - firstDraft]);
    }
    for (const call of openings) halfOfCall[call] = NONE;
    this.sum(halfOfCall);
    for (const call of openings.filter(isHalved))
      halfOfCall[call] = this.open(call, halves[draftOfCall[call]], halves[draftOfCall[call]] + 2);
    this.measure(halfOfCall, firstHalf);
    for (let call = 0; call < draftOfCall.length; call++)
      if (halfOfCall[call] !== NONE) draftOfCall[call] = halfOfCall[call];
  }

  /** When the tracer stalled the location to write its buffer. */
  private flushesOf(location: LocationIndex) {
    const { records, calls } = this.communication;
    const { isFlush, trace } = this;
    const {
      from,
      rows: { enter, leave, path },
    } = this.sites.calls;
    const flushes: { from: number; to: number }[] = [];
    for (let row = records.first[location]; row < records.first[location + 1]; row++)
      if (records.kind.get(row) === RecordKind.bufferFlush)
        flushes.push({ from: records.time.get(row), to: correctedTime(trace.clock, location, records.value.get(row)) });
    for (let call = calls.first[location] - from, end = calls.first[location + 1] - from; call < end; call++)
      if (isFlush[path[call]]) flushes.push({ from: enter[call], to: leave[call] });
    return flushes.sort((a, b) => a.from - b.from);
  }
}

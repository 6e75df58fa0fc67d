import { sumOf } from '../../base/lists';
import { quantile } from '../../base/statistics';
import { NONE } from '../../trace/definitions';

/** So many stretches between known starts tell what an iteration is like. */
const SAMPLED_STRETCHES = 64;
/** Many stretches may hold several iterations, so what one holds is read from the low end. */
const SINGLE_QUANTILE = 0.1;
/** Shares of the usual work. An iteration needs `least`, is complete at `whole`, and above `most` holds something else. */
const WORK = { least: 0.5, whole: 0.9, most: 2 };

/** The calls of one location. Those whose `siteOfCall` is NONE are not MPI's, and have no length. */
export interface LoopCalls {
  count: number;
  path: Int32Array;
  siteOfCall: Int32Array;
  /** Of the interval that each call ends. */
  lengthOfCall: Float64Array;
  /** By call path: 1 for MPI_Test and its kin, of which a rank makes more or fewer as its partners are late. */
  isPoll: Uint8Array;
}

/** Calls from `first` on that could be an iteration, since they include all of the usual ones. */
export interface Piece {
  first: number;
  work: number;
}

/** The calls and the work that every iteration of a location has. */
export class UsualIteration {
  private readonly work: number;
  /** By call path: how often each sampled stretch calls it. */
  private readonly visits = new Map<number, Float64Array>();
  /** By call path: how often an iteration calls it at least. */
  private readonly quota: Map<number, number>;
  private readonly quotaCalls: number;

  /** `known` has the first calls of two iterations or more. */
  constructor(
    private readonly calls: LoopCalls,
    known: number[],
  ) {
    const { path, siteOfCall, lengthOfCall, isPoll } = calls;
    const works = new Float64Array(Math.min(SAMPLED_STRETCHES, known.length - 1));
    const skipped = (known.length - 1 - works.length) >> 1;
    for (const stretch of works.keys())
      for (let call = known[skipped + stretch]; call < known[skipped + stretch + 1]; call++) {
        if (siteOfCall[call] === NONE) continue;
        works[stretch] += lengthOfCall[call];
        const counts = this.visits.get(path[call]) ?? new Float64Array(works.length);
        this.visits.set(path[call], counts);
        counts[stretch]++;
      }
    this.work = quantile(works, SINGLE_QUANTILE);
    const always = [...this.visits]
      .map(([path, counts]) => [path, Math.floor(quantile(counts, SINGLE_QUANTILE))] as const)
      .filter(([, count]) => count > 0);
    const blocking = always.filter(([path]) => !isPoll[path]);
    this.quota = new Map(blocking.length > 0 ? blocking : always);
    this.quotaCalls = sumOf([...this.quota.values()]);
  }

  isUsual(call: number): boolean {
    return this.quota.has(this.calls.path[call]);
  }

  /** Whether the loop is never seen to make such a call. */
  isForeign(call: number): boolean {
    const { path, siteOfCall, isPoll } = this.calls;
    return siteOfCall[call] !== NONE && !isPoll[path[call]] && !this.visits.has(path[call]);
  }

  isLongEnough(work: number): boolean {
    return work >= WORK.least * this.work;
  }

  isAlike(work: number): boolean {
    return this.isLongEnough(work) && work <= WORK.most * this.work;
  }

  /** Whether there are calls enough for two iterations, which is much quicker to tell than their pieces. */
  mayHoldSeveral(from: number, to: number): boolean {
    return to - from >= 2 * this.quotaCalls;
  }

  /** Cuts calls into pieces, from the end. Only the first piece can have too little work, and calls before it are left over. */
  piecesOf(from: number, to: number): Piece[] {
    const pieces: Piece[] = [];
    for (let piece = this.pieceBefore(to, from); piece; piece = this.pieceBefore(piece.first, from)) pieces.push(piece);
    return pieces.reverse();
  }

  private pieceBefore(end: number, from: number): Piece | null {
    const { path, siteOfCall, lengthOfCall } = this.calls;
    const lacking = new Map(this.quota);
    let lackingCalls = this.quotaCalls;
    const piece = { first: end, work: 0 };
    for (let call = end - 1; call >= from; call--) {
      if (siteOfCall[call] === NONE) continue;
      const mayEnd = lackingCalls === 0 && this.isLongEnough(piece.work);
      if (mayEnd && (this.isUsual(call) || piece.work >= WORK.whole * this.work)) break;
      piece.first = call;
      piece.work += lengthOfCall[call];
      const left = lacking.get(path[call]);
      if (!left) continue;
      lacking.set(path[call], left - 1);
      lackingCalls--;
    }
    return lackingCalls === 0 && this.quotaCalls > 0 ? piece : null;
  }
}

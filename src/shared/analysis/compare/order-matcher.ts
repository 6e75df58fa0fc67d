import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { anchorsOf } from './anchors';
import { type Both, both, type Side } from './names';
import type { Pairing } from './pairing';
import { END, SLOT, TokenStream, tokenOfName } from './token-stream';

/** Passing over a call is cheap in the run that has more calls of its function. */
const SURPLUS_COST = 1;
const OTHER_COST = 3;

/** One run's part in the search for a step that both have. */
class Search {
  readonly stream: TokenStream;
  /** By token: how many had no partner. */
  readonly passed: Float64Array;
  /** By token: what passing over it costs, the last search that saw it, and where that saw it first. */
  readonly costs: Uint8Array;
  readonly seenIn: Int32Array;
  readonly seenAt: Int32Array;
  next = 0;
  cost = 0;
  met = 0;
  /** The next anchor that has a twin. No search goes beyond it. */
  limit = 0;
  limitHoldsUntil = NONE;

  constructor(trace: Trace, { names, nameOfPath, pairedCalls, isMatched }: Pairing, side: Side) {
    const tokens = tokenOfName(names.length);

    this.stream = new TokenStream(
      trace,
      nameOfPath[side].map((name) => (isMatched[name] ? tokenOfName(name) : NONE)),
    );
    this.passed = new Float64Array(tokens);
    this.seenIn = new Int32Array(tokens);
    this.seenAt = new Int32Array(tokens);
    this.costs = new Uint8Array(tokens).fill(OTHER_COST);
    for (const name of names.keys())
      if (pairedCalls[side][name] > pairedCalls[1 - side][name])
        this.costs.fill(SURPLUS_COST, tokenOfName(name), tokenOfName(name + 1));
  }

  passUntil(position: number): void {
    const { stream, passed } = this;
    for (; stream.at < position; stream.at++) passed[stream.token[stream.at & SLOT]]++;
  }
}

/**
 * Pairs the steps of two locations by their order, in linear time and fixed memory. Where they disagree, it first
 * finds the next anchor that both have, usually a blocking MPI call, and pairs other steps only up to there. So a loop that runs longer
 * in one run cannot slip into the other's next iteration:
 *
 *     A   solve solve solve Waitall solve
 *           │                  │      │
 *     B   solve             Waitall solve
 */
export class OrderMatcher {
  /** After `next`, both stand at the paired steps. */
  readonly streams: Both<TokenStream>;
  /** By token: 1 if it enters an anchor, or ends the location. */
  readonly isAnchor: Uint8Array;
  /** Whether the last `next` passed over steps. */
  hasPassed = false;
  private readonly a: Search;
  private readonly b: Search;
  private searches = 0;

  constructor(traces: Both<Trace>, pairing: Pairing) {
    [this.a, this.b] = both((side) => new Search(traces[side], pairing, side));
    this.streams = [this.a.stream, this.b.stream];
    this.isAnchor = new Uint8Array(tokenOfName(pairing.names.length));
    this.isAnchor[END] = 1;
    for (const [name, isAnchor] of anchorsOf(traces, pairing).entries())
      if (isAnchor) this.isAnchor[tokenOfName(name)] = 1;
  }

  /** Goes to the two locations' START. It is false if either has no steps. */
  open(locations: Both<LocationIndex>): boolean {
    const { a, b } = this;
    a.stream.open(locations[0]);
    b.stream.open(locations[1]);
    a.limitHoldsUntil = b.limitHoldsUntil = NONE;
    return a.stream.has(0) && b.stream.has(0);
  }

  /** Goes to the next pair. The last is the two locations' END. */
  next(): boolean {
    const a = this.a.stream;
    const b = this.b.stream;
    if (!a.has(++a.at) || !b.has(++b.at)) return false;
    this.hasPassed = a.token[a.at & SLOT] !== b.token[b.at & SLOT];
    if (this.hasPassed) this.rejoin();
    return true;
  }

  /** Of a name's calls so far, those that were passed over. */
  passedCalls(name: number): Both<number> {
    return [this.a.passed[tokenOfName(name)], this.b.passed[tokenOfName(name)]];
  }

  private rejoin(): void {
    const { a, b } = this;
    for (;;) {
      if (a.stream.at > a.limitHoldsUntil || b.stream.at > b.limitHoldsUntil) this.setLimits();
      if (this.meet(false)) break;
      // The windows have nothing in common. A run that is nearly over waits for the other.
      for (const search of [a, b]) if (!search.stream.isRead) search.passUntil(search.stream.end);
    }
    a.passUntil(a.met);
    b.passUntil(b.met);
  }

  private setLimits(): void {
    const { a, b } = this;
    a.limit = b.limit = Infinity;
    const found = this.meet(true);
    if (found) {
      a.limit = a.met;
      b.limit = b.met;
    }
    a.limitHoldsUntil = found ? a.met : a.next - 1;
    b.limitHoldsUntil = found ? b.met : b.next - 1;
  }

  /** Looks ahead in both runs, always in the one that has cost less so far, until a token has been seen in both. */
  private meet(onlyAnchors: boolean): boolean {
    const { a, b, isAnchor } = this;
    const search = ++this.searches;
    a.next = a.stream.at;
    b.next = b.stream.at;
    a.cost = b.cost = 0;
    for (;;) {
      const own = a.cost <= b.cost ? a : b;
      if (own.cost === Infinity) return false;
      if (own.next > own.limit || !own.stream.has(own.next)) {
        own.cost = Infinity;
        continue;
      }
      const position = own.next++;
      const token = own.stream.token[position & SLOT];
      if (onlyAnchors && !isAnchor[token]) continue;
      const other = own === a ? b : a;
      if (other.seenIn[token] === search) {
        own.met = position;
        other.met = other.seenAt[token];
        return true;
      }
      if (own.seenIn[token] !== search) own.seenAt[token] = position;
      own.seenIn[token] = search;
      own.cost += own.costs[token];
    }
  }
}

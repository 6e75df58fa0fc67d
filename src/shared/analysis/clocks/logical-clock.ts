import { firstAbove } from '../../base/sorted';
import { NONE, type Rank } from '../../trace/definitions';
import type { CausalOrder } from './causal-order';

/** A clock that has jumped ahead runs this much slower until it is back on its own time. */
export const JUMP_DECAY = 1e-5;
/** In ticks. It keeps two times that should be equal in order, whatever the rounding errors. */
export const ROUNDING_MARGIN = 0.01;

/** What the forward pass adds to one clock: `shift[i]` at `time[i]`, decaying from there. */
export class Jumps {
  readonly time: number[] = [];
  readonly shift: number[] = [];

  shiftAt(time: number): number {
    const last = this.time.length - 1;
    if (last < 0) return 0;
    const jump = time >= this.time[last] ? last : firstAbove(this.time, time) - 1;
    return jump < 0 ? 0 : Math.max(0, this.shift[jump] - JUMP_DECAY * (time - this.time[jump]));
  }

  add(time: number, shift: number): void {
    if (this.time.at(-1) === time) this.shift[this.shift.length - 1] = shift;
    else {
      this.time.push(time);
      this.shift.push(shift);
    }
  }
}

/**
 * The forward pass of the controlled logical clock: each arrival that would precede its source makes its clock
 * jump. `latency` is added only to links that ran backwards by themselves. Demanding it of all would make clocks
 * whose messages are really quicker push each other ahead without end.
 */
export function jumpClocks({ sources, arrivals, order, first }: CausalOrder, latency: number): Jumps[] {
  const ranks = first.length - 1;
  const jumps = Array.from({ length: ranks }, () => new Jumps());
  const cursor = first.slice();
  /** By source: the one of its group so far that is latest after correction, once that is known. */
  const latest = new Int32Array(sources.length).fill(NONE);
  const corrected = (source: number) =>
    sources.time[source] + jumps[sources.rank[source]].shiftAt(sources.time[source]);
  const isBehind = (rank: Rank, time: number) =>
    cursor[rank] < first[rank + 1] && arrivals.time[order[cursor[rank]]] <= time;

  // Ranks that wait for the one above them, each with the time that it must reach and the source that it is at.
  const stack = new Int32Array(ranks);
  const active = new Uint8Array(ranks);
  const until = new Float64Array(ranks);
  const resume = new Int32Array(ranks).fill(NONE);

  /** Settles the sources up to `last`. Returns one whose rank must be advanced first, or NONE. */
  function settle(rank: Rank, last: number): number {
    if (latest[last] !== NONE) return NONE;
    let source = resume[rank] === NONE ? last : resume[rank];
    while (!sources.begins[source] && latest[source - 1] === NONE) source--;
    for (; source <= last; source++) {
      if (latest[source] !== NONE) continue;
      // An active rank is already past this source, unless the links form a cycle, which no clock can repair.
      const sender = sources.rank[source];
      if (!active[sender] && isBehind(sender, sources.time[source])) return source;
      const before = sources.begins[source] ? source : latest[source - 1];
      latest[source] = before !== source && corrected(before) > corrected(source) ? before : source;
    }
    return NONE;
  }

  for (let start = 0; start < ranks; start++) {
    stack[0] = start;
    active[start] = 1;
    until[start] = Infinity;
    for (let top = 0; top >= 0; ) {
      const rank = stack[top];
      if (!isBehind(rank, until[rank])) {
        active[rank] = 0;
        top--;
        continue;
      }
      const arrival = order[cursor[rank]];
      const blocker = settle(rank, arrivals.source[arrival]);
      resume[rank] = blocker;
      if (blocker !== NONE) {
        const sender = sources.rank[blocker];
        stack[++top] = sender;
        active[sender] = 1;
        until[sender] = sources.time[blocker];
        continue;
      }
      const time = arrivals.time[arrival];
      const source = latest[arrivals.source[arrival]];
      const needed = corrected(source) - time;
      if (needed > jumps[rank].shiftAt(time) + ROUNDING_MARGIN / 2)
        jumps[rank].add(time, needed + (sources.time[source] > time ? latency : ROUNDING_MARGIN));
      cursor[rank]++;
    }
  }
  return jumps;
}

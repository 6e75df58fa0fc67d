import { maxOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import type { CausalOrder } from './causal-order';
import { JUMP_DECAY, type Jumps, ROUNDING_MARGIN } from './logical-clock';

/** The time before a jump is stretched by this share, so that no single interval takes all of it. */
const RAMP_SLOPE = 0.01;

/** A point of the piecewise linear shift of one clock. */
export interface Knot {
  time: number;
  shift: number;
}

/** By rank, in time order: the sources that a ramp might push past their arrivals, with the most they may move. */
function limitsOf({ sources, arrivals }: CausalOrder, jumps: Jumps[], latency: number): Knot[][] {
  const deadline = new Float64Array(sources.length).fill(Infinity);
  for (let row = 0; row < arrivals.length; row++) {
    const time = arrivals.time[row] + jumps[arrivals.rank[row]].shiftAt(arrivals.time[row]);
    deadline[arrivals.source[row]] = Math.min(deadline[arrivals.source[row]], time);
  }
  const highest = jumps.map(({ shift }) => maxOf(shift, 0));
  const limits = jumps.map((): Knot[] => []);
  for (let row = sources.length - 1; row >= 0; row--) {
    if (!sources.begins[row]) deadline[row - 1] = Math.min(deadline[row - 1], deadline[row]);
    const rank = sources.rank[row];
    const time = sources.time[row];
    const room = deadline[row] - Math.max(latency, ROUNDING_MARGIN) - time;
    if (room >= highest[rank]) continue;
    const next = firstAbove(jumps[rank].time, time);
    if (next === jumps[rank].time.length) continue;
    const shift = Math.max(room, jumps[rank].shiftAt(time));
    if (highest[rank] - RAMP_SLOPE * (jumps[rank].time[next] - time) > shift) limits[rank].push({ time, shift });
  }
  return limits.map((list) => list.sort((a, b) => a.time - b.time || b.shift - a.shift));
}

/**
 * Walks back from the last jump. The shift falls along a ramp until it meets that of the forward pass, and a send
 * in the way bends the ramp:
 *
 *                   ●──___            ● jump
 *          ___○   ╱       ──___       ○ limit of a send
 *     ──'''    '''             ──
 */
function rampUp(jumps: Jumps, limits: Knot[]): Knot[] {
  const last = jumps.time.length - 1;
  if (last < 0) return [];
  const endOfDecay = (jump: number) => jumps.time[jump] + jumps.shift[jump] / JUMP_DECAY;
  let head: Knot = { time: endOfDecay(last), shift: 0 };
  const knots = [head];
  const add = (time: number, shift: number) => {
    if (time > head.time - ROUNDING_MARGIN) return;
    head = { time, shift };
    knots.push(head);
  };
  const ramp = (time: number) => head.shift - RAMP_SLOPE * (head.time - time);
  add(jumps.time[last], jumps.shift[last]);
  for (let jump = last - 1, limit = limits.length - 1; jump >= -1; jump--) {
    const from = jump < 0 ? -Infinity : jumps.time[jump];
    for (; limit >= 0 && limits[limit].time >= from; limit--) {
      const { time, shift } = limits[limit];
      if (ramp(time) > shift) add(time, shift);
    }
    const foot = head.time - head.shift / RAMP_SLOPE;
    if (jump < 0) add(foot, 0);
    else if (ramp(from) >= jumps.shift[jump]) add(from, ramp(from));
    else {
      if (foot >= endOfDecay(jump)) {
        add(foot, 0);
        add(endOfDecay(jump), 0);
      } else {
        const meeting = from + (jumps.shift[jump] - ramp(from)) / (RAMP_SLOPE + JUMP_DECAY);
        add(meeting, ramp(meeting));
      }
      add(from, jumps.shift[jump]);
    }
  }
  return knots.reverse();
}

/** The backward pass of the controlled logical clock. It gives each rank's shift as knots in time order. */
export function amortise(order: CausalOrder, jumps: Jumps[], latency: number): Knot[][] {
  return limitsOf(order, jumps, latency).map((limits, rank) => rampUp(jumps[rank], limits));
}

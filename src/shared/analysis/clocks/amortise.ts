import { JUMP_DECAY, type Knot, type Knots, ROUNDING_MARGIN } from './knots';

/** The time before a jump is stretched by this share, so that no single interval takes all of it. */
export const RAMP_SLOPE = 0.01;

/**
 * The backward pass of the controlled logical clock, which gives one rank's shift as knots in time order. From each jump
 * back, the shift falls along a ramp until it meets that of the forward pass, and a send in the way bends the ramp:
 *
 *                   ●──___            ● jump
 *          ___○   ╱       ──___       ○ limit of a send
 *     ──'''    '''             ──
 */
export function amortise(jumps: Knots, limits: Knot[]): Knot[] {
  const last = jumps.time.length - 1;
  if (last < 0) return [];
  limits.sort((a, b) => a.time - b.time || b.shift - a.shift);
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

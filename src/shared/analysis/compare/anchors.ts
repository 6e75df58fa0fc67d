import { sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import type { Role } from '../../trace/definitions';
import { LEAST_REPEATS } from '../iterations/call-intervals';
import { type Both, sides } from './names';
import type { Pairing } from './pairing';

/** Two runs go through the same loop if this share of their time lies in functions that they repeat equally often. */
export const LEAST_IN_SAME_LOOP = 0.5;
/** A call that one run makes this many times as often has been taken out of some iterations, or added to them. */
export const LEAST_SURPLUS_FACTOR = 1.1;

const blocking = new Set<Role>(['init', 'finalize', 'send', 'receive', 'sendReceive', 'wait', 'collective']);

/** By name: whether both runs call the function equally often, and again and again. */
function repeatedEqually({ pairedCalls: [inA, inB], ranks }: Pairing): boolean[] {
  return Array.from(inA, (calls, name) => calls === inB[name] && calls >= LEAST_REPEATS * ranks.length);
}

/** Whether the runs make the same number of rounds, whatever else differs within a round. */
export function haveSameLoop(traces: Both<Trace>, pairing: Pairing): boolean {
  const isEqual = repeatedEqually(pairing);
  return sides.every((side) => {
    const { length, parent } = traces[side].callTree;
    const nameOfPath = pairing.nameOfPath[side];
    const inLoop = new Uint8Array(length);
    for (let path = 1; path < length; path++) inLoop[path] = inLoop[parent[path]] | Number(isEqual[nameOfPath[path]]);
    // Time in MPI is mostly waiting, which a fix may well remove.
    const work = pairing.totals[side].exclusive.map((ticks, path) => (pairing.isRuntime[nameOfPath[path]] ? 0 : ticks));
    return sumOf(work, (ticks, path) => ticks * inLoop[path]) > LEAST_IN_SAME_LOOP * sumOf(work);
  });
}

/**
 * By name: whether its calls keep the matching in step. Those are the blocking MPI calls. But if both runs go through
 * the same loop, a call that one of them makes more often would pull the matching ahead. It is left out, and if no
 * blocking call of the loop is left, the loop's own functions take over.
 */
export function anchorsOf(traces: Both<Trace>, pairing: Pairing): boolean[] {
  const blocks = pairing.regions.map((region) => blocking.has(region.role));
  if (!haveSameLoop(traces, pairing)) return blocks;
  const [inA, inB] = pairing.pairedCalls;
  const isEqual = repeatedEqually(pairing);
  const anchors = blocks.map(
    (isBlocking, name) =>
      isBlocking && Math.max(inA[name], inB[name]) < LEAST_SURPLUS_FACTOR * Math.min(inA[name], inB[name]),
  );
  const isInLoop = anchors.some((isAnchor, name) => isAnchor && isEqual[name]);
  return isInLoop ? anchors : anchors.map((isAnchor, name) => isAnchor || isEqual[name]);
}

import { median } from '../../base/statistics';
import type { KernelOperation } from '../../trace/kernel-patterns';

interface Timed {
  start: number;
  end: number;
  operation: KernelOperation;
  track: { shift: number };
}

/** In these, some members can finish before others begin. */
const rooted = new Set<KernelOperation>(['bcast', 'reduce', 'gather', 'scatter']);

/** Of the pairs of parts, so many must overlap for two ranks to hold the same operations. */
const LEAST_AGREEING_SHARE = 0.9;
/** Fewer parts than this can always be made to overlap by moving a clock. */
const LEAST_PARTS_TO_MOVE_CLOCK = 3;

const startOf = ({ start, track }: Timed) => start + track.shift;
const endOf = ({ end, track }: Timed) => end + track.shift;

/**
 * What must be added to a member's times to meet those of the first, if both hold the same operations; else null.
 * Ranks leave a collective together, so if nearly all pairs agree on how far two clocks are apart, they are.
 */
function offsetOf(parts: Timed[], first: Timed[]): number | null {
  if (parts.length !== first.length || parts.some(({ operation }, at) => operation !== first[at].operation))
    return null;
  const agreeingAt = (apart: number) =>
    parts.filter(
      (part, at) =>
        rooted.has(part.operation) ||
        (startOf(part) + apart <= endOf(first[at]) && endOf(part) + apart >= startOf(first[at])),
    ).length;
  const mayMove = parts.length >= LEAST_PARTS_TO_MOVE_CLOCK;
  const moved = mayMove ? median(parts.map((part, at) => endOf(first[at]) - endOf(part))) : 0;
  const apart = agreeingAt(moved) > agreeingAt(0) ? moved : 0;
  return agreeingAt(apart) >= LEAST_AGREEING_SHARE * parts.length ? apart : null;
}

/**
 * From each member's parts in time order, the parts of each operation. These overlap in time. Counting them would not
 * do: the ranks' recordings may begin at different steps, or lose events.
 */
export function matchParts<Part extends Timed>(members: Part[][]): Part[][] {
  const offsets = members.map((parts) => offsetOf(parts, members[0]));
  const areInStep = !offsets.includes(null);
  const next = members.map(() => 0);
  const operations: Part[][] = [];
  while (members.every((parts, member) => next[member] < parts.length)) {
    const heads = members.map((parts, member) => parts[next[member]]);
    const ends = heads.map((part, member) => endOf(part) + (offsets[member] ?? 0));
    const earliest = ends.reduce((best, end, member) => (end < ends[best] ? member : best), 0);
    const { operation } = heads[earliest];
    const belongs = (part: Part, member: number) =>
      part.operation === operation &&
      (startOf(part) + (offsets[member] ?? 0) <= ends[earliest] || (areInStep && rooted.has(operation)));
    const isWhole = heads.every(belongs);
    if (isWhole) operations.push(heads);
    for (const member of next.keys()) if (isWhole || areInStep || member === earliest) next[member]++;
  }
  return operations;
}

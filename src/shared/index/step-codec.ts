import type { PathIndex } from '../trace/call-tree';
import type { Ticks } from '../trace/definitions';
import type { Steps } from '../trace/steps';
import { VarintReader, type VarintWriter } from './varint';

// A step is two varints: the ticks since the step before, and 2 × the path entered (0 for a leave) + `partial`.
// Row 0 is not stored: it is in the block's directory.

export function encodeSteps({ length, time, path, partial }: Steps, out: VarintWriter): void {
  out.reserve(13 * length);
  for (let row = 1; row < length; row++) {
    out.write(time[row] - time[row - 1]);
    out.write((path[row] > path[row - 1] ? path[row] << 1 : 0) | partial[row]);
  }
}

/** `paths` turns the stored paths into those of the tree whose `parents` are given. */
export function decodeSteps(
  bytes: Uint8Array,
  start: Ticks,
  startPath: PathIndex,
  paths: Int32Array,
  parents: Int32Array,
  into: Steps,
): Steps {
  const input = new VarintReader(bytes);
  const { time, path, partial } = into;
  let now = start;
  let current = paths[startPath];
  time[0] = now;
  path[0] = current;
  let row = 1;
  for (; input.position < bytes.length; row++) {
    now += input.read();
    const code = input.read();
    current = code < 2 ? parents[current] : paths[code >> 1];
    time[row] = now;
    path[row] = current;
    partial[row] = code & 1;
  }
  into.length = row;
  return into;
}

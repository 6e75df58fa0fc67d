import type { WaitIndex } from '../waits/waits';

const RUN_BYTES = 1 << 9;

/** The waits that one part marks, wherever they are: a bit for each, in those runs of waits that have any. */
export class WaitMarks {
  readonly runs = new Map<number, Uint8Array>();

  add(wait: WaitIndex): void {
    const run = Math.floor((wait >> 3) / RUN_BYTES);
    const bits = this.runs.get(run) ?? new Uint8Array(RUN_BYTES);
    this.runs.set(run, bits);
    bits[(wait >> 3) % RUN_BYTES] |= 1 << (wait & 7);
  }
}

/** A bit for each wait of the trace, or none if no part has marked any. */
export function joinMarks(parts: WaitMarks['runs'][], waits: number): Uint8Array {
  if (parts.every((runs) => runs.size === 0)) return new Uint8Array();
  const all = new Uint8Array((waits >> 3) + RUN_BYTES);
  for (const runs of parts)
    for (const [run, bits] of runs)
      for (let byte = 0; byte < RUN_BYTES; byte++) all[run * RUN_BYTES + byte] |= bits[byte];
  return all;
}

export const isMarked = (all: Uint8Array, wait: WaitIndex): boolean => (all[wait >> 3] & (1 << (wait & 7))) !== 0;

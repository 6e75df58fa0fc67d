import { closeSync, openSync, writeSync } from 'node:fs';
import { seededRandom } from '../../test/support/random';

export const RANKS = 16;
const KERNELS = 6;
const LATENCY = 2000;
export const functions = Array.from({ length: 200 }, (_, index) => `solver::update_field_${index}`);

/**
 * The iterations of a ring: each rank computes in a few kernels, sends to the next rank and receives from the one
 * before. Times are nanoseconds. A call is `{ name, start, end }`, in the order of their starts.
 */
function* iterations(seed) {
  const random = seededRandom(seed);
  let clocks = Array(RANKS).fill(1000);
  for (let iteration = 0; ; iteration++) {
    const ranks = clocks.map((start, rank) => {
      let now = start;
      const call = (name, length) => {
        now += length + 50;
        return { name, start: now - length, end: now };
      };
      const kernels = Array.from({ length: KERNELS }, () =>
        call(functions[random.below(functions.length)], 10_000 + random.below(5000)),
      );
      const send = call('MPI_Send', 500);
      return { rank, iteration, kernels, send, receive: call('MPI_Recv', 500), message: iteration * RANKS + rank };
    });
    for (const own of ranks) {
      own.next = ranks[(own.rank + 1) % RANKS];
      own.next.receive.end = Math.max(own.next.receive.end, own.send.start + LATENCY);
    }
    clocks = ranks.map(({ receive }) => receive.end);
    yield ranks;
  }
}

/** Writes iterations until the file has `bytes`. `render` gives text or bytes. Returns what a reader must find. */
export function writeRun(path, bytes, seed, { head, render, tail = () => '' }) {
  const file = openSync(path, 'w');
  const truth = { ranks: RANKS, messages: 0, calls: 0, end: 0 };
  let written = writeSync(file, head(0));
  for (const ranks of iterations(seed)) {
    written += writeSync(file, render(ranks));
    truth.messages += RANKS;
    truth.calls += RANKS * (KERNELS + 2);
    truth.end = Math.max(...ranks.map(({ receive }) => receive.end));
    if (written >= bytes) break;
  }
  writeSync(file, tail(truth.end));
  // A head may name the end, in a field of fixed width.
  writeSync(file, Buffer.from(head(truth.end)), 0, undefined, 0);
  closeSync(file);
  return truth;
}

/** `[time, text]` pairs in time order, as these tracers write them. */
export const inTimeOrder = (lines) => lines.sort((a, b) => a[0] - b[0]).map(([, text]) => text);

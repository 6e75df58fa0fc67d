import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { wavesLayer } from '../../src/shared/analysis/waves/waves-layer';
import { makeTrace } from '../support/made-trace';

/** Each pattern gives the exchanges of one iteration, and each exchange the ranks that a rank hears from. */
export const chain = (...distances) => [
  (rank, ranks) => distances.flatMap((d) => [rank - d, rank + d]).filter((peer) => peer >= 0 && peer < ranks),
];
export const ring = [(rank, ranks) => [(rank + ranks - 1) % ranks, (rank + 1) % ranks]];
export const oneWay = [(rank) => (rank > 0 ? [rank - 1] : [])];
export const torus = (columns) => [
  (rank, ranks) => {
    const row = rank - (rank % columns);
    const across = [row + ((rank + 1) % columns), row + ((rank + columns - 1) % columns)];
    return [...across, (rank + columns) % ranks, (rank + ranks - columns) % ranks];
  },
];

/**
 * A halo exchange with eager messages, in milliseconds: `work`, then `transfer` shared among the exchanges.
 * `delays` are [rank, iteration, length]. `reducesAfter` adds an Allreduce of no length to an iteration.
 */
export function halo({
  ranks = 16,
  iterations = 30,
  pattern = chain(1),
  work = (_rank, _iteration) => 9,
  transfer = 1,
  delays = [],
  reducesAfter = (_iteration) => false,
  flushes = false,
  polls = (_rank) => false,
  opening = (r) => r.collective('barrier', 0, 0),
  define = undefined,
} = {}) {
  const all = Array.from({ length: ranks }, (_, rank) => rank);
  const scripts = all.map(() => []);
  const sources = pattern.map((exchange) => all.map((rank) => exchange(rank, ranks)));
  const targets = sources.map((lists) => all.map((rank) => all.filter((other) => lists[other].includes(rank))));
  const ticks = (milliseconds) => Math.round(milliseconds * 1000);
  let now = all.map(() => 0);
  for (const rank of all) scripts[rank].push(opening);
  for (let iteration = 0; iteration < iterations; iteration++) {
    now = now.map((from, rank) => {
      const to = from + ticks(work(rank, iteration));
      const extra = ticks(delays.find((delay) => delay[0] === rank && delay[1] === iteration)?.[2] ?? 0);
      scripts[rank].push((r) => {
        r.call('compute', from, to);
        if (extra && flushes) r.builder.record(0, -1, -1, 0, to + extra);
        else if (extra) r.call('injected_delay', to, to + extra);
      });
      return to + extra;
    });
    for (const exchange of pattern.keys()) {
      const posted = now;
      now = posted.map((from, rank) => {
        const [ins, outs] = [sources[exchange][rank], targets[exchange][rank]];
        const to = Math.max(from, ...ins.map((peer) => posted[peer])) + ticks(transfer / pattern.length);
        scripts[rank].push((r) => {
          for (const index of ins.keys()) r.irecv(from, from, index);
          for (const [index, peer] of outs.entries()) r.isend(from, from, 100 + index, peer);
          if (polls(rank)) {
            r.call('MPI_Testall', from, to);
            r.call('MPI_Testall', to, to, () => {
              for (const [index, peer] of ins.entries()) r.builder.operations.receive(peer, 0, 0, index);
              for (const index of outs.keys()) r.builder.operations.completeSend(100 + index);
            });
          } else
            r.waitall(from, to, ...ins.map((peer, index) => [index, peer]), ...outs.map((_, index) => [100 + index]));
        });
        return to;
      });
    }
    if (!reducesAfter(iteration)) continue;
    const last = Math.max(...now);
    now = now.map((from, rank) => {
      scripts[rank].push((r) => r.collective('allreduce', from, last));
      return last;
    });
  }
  const programs = scripts.map((steps) => (r) => {
    for (const step of steps) step(r);
  });
  return makeTrace(programs, { ticksPerSecond: 1e6, define });
}

export const MS = 1000;

export function wavesOf(trace, options = {}) {
  return new Analysis(trace, options).layer(wavesLayer);
}

import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

export function runTask(task, traces, parameters = {}) {
  const inputs = traces.map((trace) => new Analysis(trace).query({ needs: task.needs, run: (input) => input }, {}));
  return task.run(inputs, parameters);
}

/**
 * A chain of ranks that solve, exchange and wait, in microseconds. `work(rank, iteration)` lists the
 * `[function, length]` of each iteration; a null function leaves a gap.
 */
export function chain({
  ranks = 6,
  iterations = 30,
  work = (_rank, _iteration) => [['solve', 1000]],
  noise = 0,
  seed = 1,
  scale = 1,
  start = 0,
} = {}) {
  const random = seededRandom(seed);
  const scripts = Array.from({ length: ranks }, () => []);
  const at = (time) => Math.round(time) * scale;
  let free = scripts.map((script) => {
    script.push((r) => r.call('MPI_Init', 0, at(start + 10)));
    return start + 10;
  });
  for (let iteration = 0; iteration < iterations; iteration++) {
    const posted = free.map((time, rank) => {
      for (const [name, length] of work(rank, iteration)) {
        const [from, to] = [time, time + length * (1 - noise * Math.log(1 - random()))];
        if (name) scripts[rank].push((r) => r.call(name, at(from), at(to)));
        time = Math.round(to);
      }
      return time;
    });
    free = posted.map((time, rank) => {
      const peers = [rank - 1, rank + 1].filter((peer) => peer >= 0 && peer < ranks);
      const end = Math.max(time + 4, ...peers.map((peer) => posted[peer] + 2)) + 5;
      scripts[rank].push((r) => {
        for (const peer of peers) r.irecv(at(time), at(time), peer);
        for (const peer of peers) r.isend(at(time + 2), at(time + 2), ranks + peer, peer);
        r.waitall(at(time + 4), at(end), ...peers.flatMap((peer) => [[peer, peer], [ranks + peer]]));
      });
      return end;
    });
  }
  const end = Math.max(...free) + 10;
  return makeTrace(
    scripts.map((script, rank) => (r) => {
      for (const step of script) step(r);
      r.call('MPI_Finalize', at(free[rank]), at(end));
    }),
    { ticksPerSecond: 1e6 * scale },
  );
}

export const delayed = (rank, iteration, by) => (r, i) => [['solve', r === rank && i === iteration ? 1000 + by : 1000]];

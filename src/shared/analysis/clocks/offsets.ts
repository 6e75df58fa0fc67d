import type { Rank, Ticks, TimeRange } from '../../trace/definitions';
import type { Comparisons } from './comparisons';

/** By rank: `offset + drift × time` is added to each recorded time. */
export interface LinearCorrections {
  offset: Float64Array;
  drift: Float64Array;
}

export const alignedTime = ({ offset, drift }: LinearCorrections, rank: Rank, time: Ticks): number =>
  time + offset[rank] + drift[rank] * time;

export function unchangedClocks(ranks: number): LinearCorrections {
  return { offset: new Float64Array(ranks), drift: new Float64Array(ranks) };
}

/** By rank, the comparisons that tie it into a spanning forest of the most exact ones (Kruskal). */
function mostExactForest({ length, rank, peer, error, offset, bound }: Comparisons, ranks: number): number[][] {
  const leader = Int32Array.from({ length: ranks }, (_, member) => member);
  const leaderOf = (member: number) => {
    while (leader[member] !== member) member = leader[member] = leader[leader[member]];
    return member;
  };
  // Bounds have no error to tell them apart, and the most violated one says the most.
  const order = Array.from({ length }, (_, row) => row).sort((a, b) =>
    error[a] === error[b] ? bound[b] * offset[b] - bound[a] * offset[a] : error[a] - error[b],
  );
  const forest = Array.from({ length: ranks }, (): number[] => []);
  for (const row of order) {
    const [a, b] = [leaderOf(rank[row]), leaderOf(peer[row])];
    if (a === b) continue;
    leader[a] = b;
    forest[rank[row]].push(row);
    forest[peer[row]].push(row);
  }
  return forest;
}

/** Turns comparisons of pairs into a line for each clock. No clock is set back, so no event precedes the trace. */
export function alignClocks(comparisons: Comparisons, ranks: number, run: TimeRange): LinearCorrections {
  const forest = mostExactForest(comparisons, ranks);
  const { offset, drift } = unchangedClocks(ranks);
  const placed = new Uint8Array(ranks);
  for (let root = 0; root < ranks; root++) {
    if (placed[root]) continue;
    placed[root] = 1;
    const tree = [root];
    for (const known of tree) {
      for (const row of forest[known]) {
        const sign = comparisons.rank[row] === known ? 1 : -1;
        const next = sign > 0 ? comparisons.peer[row] : comparisons.rank[row];
        if (placed[next]) continue;
        placed[next] = 1;
        tree.push(next);
        // A comparison maps the time t of `rank` to the time t - (a + bt) of `peer`. Both must correct to the same.
        const [a, b] = [comparisons.offset[row], comparisons.drift[row]];
        const rate = sign > 0 ? (1 + drift[known]) / (1 - b) : (1 + drift[known]) * (1 - b);
        const shift = offset[known] + sign * a * (sign > 0 ? rate : 1 + drift[known]);
        const bound = sign * comparisons.bound[row];
        const needed = (time: number) => bound * (shift + (rate - 1) * time) > 0;
        if (bound !== 0 && !needed(run.from) && !needed(run.to)) continue;
        offset[next] = shift;
        drift[next] = rate - 1;
      }
    }
    const least = tree.reduce((low, rank) => Math.min(low, offset[rank] + drift[rank] * run.from), 0);
    for (const rank of tree) offset[rank] -= least;
  }
  return { offset, drift };
}

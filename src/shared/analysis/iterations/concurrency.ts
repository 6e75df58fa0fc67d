import { sumOf } from '../../base/lists';
import { lastAtMost } from '../../base/sorted';
import { median } from '../../base/statistics';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { shareBandwidth } from '../bandwidth-sharing';
import { Buckets } from './buckets';
import { LEAST_REPEATS } from './call-intervals';
import { boundariesOf, iterationCountOf } from './iterations-layer';
import { type MeasureInput, measureIterations } from './measures';

/**
 * One iteration of one rank. `ranks` is how many of its node computed at once while it did, on average and with
 * itself. `speed` is the rank's median time for the computation over this one's.
 */
const sampleSchema = { rank: 'i32', iteration: 'i32', ranks: 'f64', speed: 'f64', duration: 'f64' } as const;

export type Samples = Table<typeof sampleSchema>;

/** The stretches between a rank's MPI calls, as start, end, start, end…, from its first iteration to its last. */
function computing({ communication: { calls }, callIntervals, iterations }: MeasureInput, rank: Rank): Float64Array {
  const boundaries = boundariesOf(iterations, rank);
  const location = iterations.locationOfRank[rank];
  const rows = [calls.first[location], calls.first[location + 1]];
  const [enter, leave, site] = [
    calls.enter.slice(...rows),
    calls.leave.slice(...rows),
    callIntervals.siteOfCall.slice(...rows),
  ];
  const end = boundaries[boundaries.length - 1];
  const edges = new Float64Array(2 * enter.length + 2);
  let count = 0;
  let from = boundaries[0];
  for (let call = 0; call < enter.length && enter[call] < end; call++) {
    if (site[call] === NONE) continue;
    if (enter[call] > from) {
      edges[count++] = from;
      edges[count++] = enter[call];
    }
    from = Math.max(from, leave[call]);
  }
  edges.set([from, end], count);
  return edges.subarray(0, end > from ? count + 2 : count);
}

/** How many ranks compute at once, and how fast. The ranks share a node, and all have iterations. */
export function sampleConcurrency(input: MeasureInput, ranks: Rank[]): Samples {
  const edgesOfRank = ranks.map((rank) => computing(input, rank));
  const stretches = sumOf(edgesOfRank, (edges) => edges.length / 2);
  const [starts, ends] = [0, 1].map((side) => {
    const times = new Float64Array(stretches);
    let stretch = 0;
    for (const edges of edgesOfRank)
      for (let edge = side; edge < edges.length; edge += 2) times[stretch++] = edges[edge];
    return times.sort();
  });
  // Each edge's time, and the rank-ticks of computation up to it.
  const times = new Float64Array(2 * stretches);
  const sums = new Float64Array(2 * stretches);
  const levels = new Int32Array(2 * stretches);
  for (let started = 0, ended = 0, edge = 0; edge < times.length; edge++) {
    times[edge] = started < starts.length && starts[started] <= ends[ended] ? starts[started++] : ends[ended++];
    levels[edge] = started - ended;
    if (edge > 0) sums[edge] = sums[edge - 1] + levels[edge - 1] * (times[edge] - times[edge - 1]);
  }
  let last = 0;
  const sumAt = (time: Ticks) => {
    last = lastAtMost(times, time, last, 0, times.length);
    return last < 0 ? 0 : sums[last] + levels[last] * (time - times[last]);
  };

  const samples = new GrowingTable(
    sampleSchema,
    sumOf(ranks, (rank) => iterationCountOf(input.iterations, rank)),
  );
  for (const [index, rank] of ranks.entries()) {
    const edges = edgesOfRank[index];
    const boundaries = boundariesOf(input.iterations, rank);
    const computation = measureIterations(input, rank, 'computation');
    const usual = median(computation);
    for (let iteration = 0, edge = 0; iteration < computation.length; iteration++) {
      const [from, to] = [boundaries[iteration], boundaries[iteration + 1]];
      let shared = 0;
      for (; edge < edges.length && edges[edge] < to; edge += 2) {
        shared += sumAt(Math.min(to, edges[edge + 1])) - sumAt(Math.max(from, edges[edge]));
        if (edges[edge + 1] > to) break;
      }
      if (computation[iteration] <= 0) continue;
      const row = samples.add();
      samples.rows.rank[row] = rank;
      samples.rows.iteration[row] = iteration;
      samples.rows.ranks[row] = shared / computation[iteration];
      samples.rows.speed[row] = usual / computation[iteration];
      samples.rows.duration[row] = to - from;
    }
  }
  return samples.finish();
}

export interface Level {
  ranks: number;
  speed: number;
}

/** Median speed by the whole number of ranks that compute at once, where there are samples enough. */
export function speedLevels(samples: Samples, nodeSize: number): Level[] {
  const speeds = new Buckets(nodeSize + 1, new Int32Array(samples.ranks.map(Math.round)), samples.speed);
  return Array.from({ length: nodeSize + 1 }, (_, ranks) => ranks)
    .filter((ranks) => speeds.sizes[ranks] >= LEAST_REPEATS)
    .map((ranks) => ({ ranks, speed: speeds.quantile(ranks, 0.5) }));
}

/** Ranks are in step while at least this share of the node computes at once. */
const IN_STEP = 0.9;

/** Having more of the node cannot make a rank slower. Below this speed-up, its work must have changed. */
const LEAST_SPEED_UP = 0.8;

/**
 * Being in step lasts. Where ranks are so for fewer iterations in a row on average, those iterations hold another part
 * of the program, such as the work between two sweeps of a pipeline.
 */
const LEAST_IN_A_ROW = 2;

/** Typical iterations in step and out of step, or why the run does not show both. Durations are ticks. */
export function compareSteps(samples: Samples, nodeSize: number) {
  const states = new Int32Array(samples.ranks.map((ranks) => Number(ranks >= IN_STEP * nodeSize)));
  const durations = new Buckets(2, states, samples.duration);
  const speeds = new Buckets(2, states, samples.speed);
  if (durations.sizes[0] < LEAST_REPEATS * nodeSize) return 'The ranks of the node stay in step.';
  if (durations.sizes[1] < 2 * nodeSize)
    return 'The ranks of the node are hardly ever in step, so there is nothing to compare with.';
  const spells = sumOf(states, (state, row) =>
    samples.rank[row - 1] === samples.rank[row] && states[row - 1] ? 0 : state,
  );
  if (durations.sizes[1] < LEAST_IN_A_ROW * spells)
    return 'The ranks of the node are in step only for single iterations, whose work may differ from that of the others.';
  const speedUp = speeds.quantile(0, 0.5) / speeds.quantile(1, 0.5);
  // No rank can gain more than the whole node's bandwidth either.
  if (speedUp < LEAST_SPEED_UP || speedUp > nodeSize)
    return 'The iterations differ too much in their work to be compared.';
  return {
    inStep: durations.quantile(1, 0.5),
    outOfStep: durations.quantile(0, 0.5),
    iterationsOutOfStep: durations.sizes[0] / nodeSize,
    speedUp,
  };
}

/** The number of ranks that saturate the node's memory, with the speeds that it implies, fitted to the levels. */
export function fitSaturation(levels: Level[]): { ranks: number; speeds: number[] } | null {
  if (levels.length < 3) return null;
  const fits = levels.map(({ ranks }) => {
    const kernel = { saturatedBandwidth: 1, requestFraction: 1 / ranks };
    const shape = levels.map(({ ranks: cores }) => shareBandwidth([{ ...kernel, cores }])[0] / cores);
    const scale = median(levels.map(({ speed }, index) => speed / shape[index]));
    const speeds = shape.map((share) => share * scale);
    return { ranks, speeds, error: sumOf(levels, ({ speed }, index) => Math.abs(speed - speeds[index])) };
  });
  const { ranks, speeds } = fits.reduce((best, fit) => (fit.error < best.error ? fit : best));
  return { ranks, speeds };
}

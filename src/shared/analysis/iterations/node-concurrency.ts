import { NONE, type Rank } from '../../trace/definitions';
import type { Input } from '../layer';
import { compareSteps, fitSaturation, sampleConcurrency, speedLevels } from './concurrency';
import type { measureNeeds } from './measures';

const MOST_POINTS = 3000;
/** A smaller gain in speed could be chance. */
const CONTENDED = 1.1;

/**
 * How fast the ranks of one node compute against how many of them do, and what being out of step gained in seconds
 * of that node's runtime: negative if it lost. `node` is an index into `nodes`, by default the first.
 */
export function nodeConcurrency(input: Input<typeof measureNeeds>, node = 0) {
  const { trace, iterations } = input;
  const { processes, system } = trace.definitions;
  const ranksOfNode = new Map<number, Rank[]>();
  for (const [rank, process] of processes.entries()) {
    if (process.node === NONE || iterations.locationOfRank[rank] === NONE) continue;
    if (!ranksOfNode.get(process.node)?.push(rank)) ranksOfNode.set(process.node, [rank]);
  }
  const shared = [...ranksOfNode].filter(([, ranks]) => ranks.length > 1);
  if (shared.length === 0) {
    const reason =
      ranksOfNode.size > 0 ? 'No two ranks share a node.' : 'The trace does not say which ranks share a node.';
    return { unavailable: iterations.unavailable ?? reason };
  }

  const [, ranks] = shared[Math.min(node, shared.length - 1)];
  const samples = sampleConcurrency(input, ranks);
  const steps = compareSteps(samples, ranks.length);
  const contended = typeof steps !== 'string' && steps.speedUp >= CONTENDED;
  const levels = speedLevels(samples, ranks.length);
  const stride = Math.ceil(samples.length / MOST_POINTS);
  return {
    unavailable: null,
    nodes: shared.map(([index]) => system[index].name),
    ranks: ranks.length,
    points: Array.from({ length: Math.ceil(samples.length / stride) || 0 }, (_, index) => ({
      rank: samples.rank[index * stride],
      iteration: samples.iteration[index * stride],
      ranks: samples.ranks[index * stride],
      speed: samples.speed[index * stride],
    })),
    levels,
    saturation: contended ? fitSaturation(levels) : null,
    notCompared: typeof steps === 'string' ? steps : null,
    desynchronisation:
      typeof steps === 'string'
        ? null
        : {
            iterationSecondsInStep: trace.seconds(steps.inStep),
            iterationSecondsOutOfStep: trace.seconds(steps.outOfStep),
            iterationsOutOfStep: steps.iterationsOutOfStep,
            gainedSeconds: trace.seconds(steps.inStep - steps.outOfStep) * steps.iterationsOutOfStep,
            computeSpeedUp: steps.speedUp,
            contended,
          },
  };
}

import { phasesLayer } from '../../analysis/efficiency/phases';
import { iterationsLayer } from '../../analysis/iterations/iterations-layer';
import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { wavesLayer } from '../../analysis/waves/waves-layer';
import { replayedFindingsLayer } from '../../findings/diagnosis/findings-layer';
import { foundDelays } from '../../findings/savings';
import { baselineLayer, replayedEfficiencyLayer } from '../../simulation/replay/layers';
import { replayNeeds } from '../../simulation/replay/measured-run';
import { Replay } from '../../simulation/replay/replay';
import { reportOf } from '../../simulation/replay/report';
import type { Scenario } from '../../simulation/replay/scenario';
import type { SkeletonRequest } from '../../simulation/skeleton/runs';
import type { Scope } from '../../trace/scope';
import { defineTask } from '../task';
import { sampledReplay } from './sampled-replay';

type None = Record<string, never>;

export const simulationQueries = {
  replay: defineQuery({
    needs: replayNeeds,
    run: (input, scenario: Scenario) => reportOf(input, new Replay(input, scenario)),
  }),
  sampledReplay,
  replayBaseline: defineQuery({ needs: { baseline: baselineLayer }, run: ({ baseline }, _: None) => baseline }),
  /** For `Scenario.removeDelays`. */
  foundDelays: defineQuery({
    needs: { found: wavesLayer },
    run: ({ found }, { ranks }: Pick<Scope, 'ranks'>) =>
      foundDelays(found, ({ rank }) => ranks?.includes(rank) ?? true),
  }),
  replayedEfficiency: defineQuery({
    needs: { replayed: replayedEfficiencyLayer },
    run: ({ replayed }, _: None) => replayed,
  }),
  replayedFindings: defineQuery({
    needs: { replayed: replayedFindingsLayer },
    run: ({ replayed }, _: None) => replayed,
  }),
};

export const simulationTasks = {
  /** A skeleton file and a machine file that describe one measured run. */
  fitSkeleton: defineTask({
    needs: { communication: communicationLayer, waits: waitsLayer, iterations: iterationsLayer, phases: phasesLayer },
    run: async ([input], _: None) => (await import('../../simulation/fitting/fitted-files')).fitFiles(input),
  }),
  /** The runtime of a skeleton, without a trace. */
  simulate: defineTask({
    needs: {},
    run: async (_, request: SkeletonRequest) =>
      (await (await import('../../simulation/skeleton/request')).simulateRequest(request)).report,
  }),
};

import { dependenciesLayer } from '../../analysis/dependencies/dependencies-layer';
import { phasesLayer } from '../../analysis/efficiency/phases';
import type { Input } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { messageCountsLayer } from '../../analysis/matching/message-counts';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import type { LocationIndex } from '../../trace/definitions';
import { type Fit, fitLayer, fitNetwork } from './fit';
import { Graph, type Protocol } from './graph';
import { Handovers } from './handovers';
import { type Rounds, roundsOf } from './rounds';
import { Workload } from './workload';

/** A replay can fit the network by itself. That suits a layer which may turn out not to replay at all. */
export const needsWithoutFit = {
  communication: communicationLayer,
  counts: messageCountsLayer,
  dependencies: dependenciesLayer,
  phases: phasesLayer,
  waits: waitsLayer,
};

export const replayNeeds = { ...needsWithoutFit, fit: fitLayer };

export type ReplayInput = Input<typeof needsWithoutFit> & { fit?: Fit };

/** What all replays of one run have in common. Each part is worked out when a replay first needs it. */
export class MeasuredRun {
  readonly workload: Workload;
  private readonly graphs = new Map<Protocol, Graph>();
  private readonly measuredHandovers = new Map<Graph, Handovers>();
  private readonly roundsByPool = new Map<string, Rounds>();
  private fitted: Fit | undefined;

  constructor(readonly input: ReplayInput) {
    const { trace, phases } = input;
    // A profile's calls lie end to end in no order of time, so none may be cut off.
    const range = trace.definitions.isProfile ? phases.whole : phases.main;
    this.workload = new Workload(trace, range, input.communication, input.waits);
  }

  get fit(): Fit {
    this.fitted ??= this.input.fit ?? fitNetwork(this.input, (protocol) => this.graph(protocol));
    return this.fitted;
  }

  graph(protocol: Protocol): Graph {
    const { trace, communication } = this.input;
    const graph = this.graphs.get(protocol) ?? new Graph(trace, communication, protocol);
    this.graphs.set(protocol, graph);
    return graph;
  }

  /** `waiting` is null if all calls wait as measured, which most scenarios leave so. */
  handovers(graph: Graph, waiting: Uint8Array | null): Handovers {
    if (waiting) return new Handovers(this.input, graph, waiting);
    const handovers = this.measuredHandovers.get(graph) ?? new Handovers(this.input, graph, null);
    this.measuredHandovers.set(graph, handovers);
    return handovers;
  }

  rounds(pool: LocationIndex[]): Rounds {
    const key = pool.join();
    const rounds = this.roundsByPool.get(key) ?? roundsOf(this.workload, pool);
    this.roundsByPool.set(key, rounds);
    return rounds;
  }
}

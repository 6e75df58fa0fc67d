import { InputError } from '../../base/input-error';
import { Program, type Signal, Signals } from '../core/program';
import { Run } from '../core/run';
import { idealMachine } from '../machine';
import { headStarts } from './blocks';
import { Changes } from './changes';
import { type Costs, FittedCosts, MachineCosts } from './costs';
import type { Graph } from './graph';
import type { Handovers } from './handovers';
import { LaneBuilder, type Plan } from './lane-builder';
import { loosenedCalls } from './loosened-calls';
import { MeasuredRun, type ReplayInput } from './measured-run';
import type { Scenario } from './scenario';

export function whyNoReplay({ trace }: Pick<ReplayInput, 'trace'>): string | null {
  if (trace.definitions.isProfile) return 'A profile has no timeline, so it cannot be replayed.';
  return trace.callTree.length > 1 ? null : 'The trace has no calls to replay.';
}

/** Finding the earliest stuck lane takes a pass over all lanes, so beyond this many, all are let go at once. */
const MOST_CAREFUL_DROPS = 1000;

/** A measured run, simulated again under a scenario. The constructor does the simulating. */
export class Replay {
  /** From the last exit of MPI_Init to the last entry into MPI_Finalize. */
  readonly seconds: number;
  /** What the calls cost beyond the fitted network, summed over all threads. Null on another network. */
  readonly stallSeconds: number | null;
  /** How many dependencies were dropped because they formed a circle, as wrongly matched messages do. */
  readonly dropped: number = 0;
  readonly measured: MeasuredRun;
  readonly plan: Plan;
  readonly program: Program;
  readonly run: Run;

  /** Many replays of one run are quicker if they share a `MeasuredRun`. */
  constructor(source: ReplayInput | MeasuredRun, scenario: Scenario = {}) {
    const measured = source instanceof MeasuredRun ? source : new MeasuredRun(source);
    this.measured = measured;
    const { input } = measured;
    const { trace, communication, phases } = input;
    const obstacle = whyNoReplay(input);
    if (obstacle) throw new InputError(obstacle);
    const machine = scenario.network === 'ideal' ? idealMachine : scenario.network;
    const changes = new Changes(measured, scenario);
    const protocol = machine ? { eagerLimit: machine.network.eagerLimit, blocked: null } : measured.fit.protocol;
    const graph = measured.graph(protocol);
    const costs = machine
      ? new MachineCosts(trace, communication, graph, machine)
      : new FittedCosts(trace, communication, graph, measured.fit);
    const waiting = loosenedCalls(trace, communication, scenario);
    const handovers = measured.handovers(graph, waiting);
    const signals = signalsOf(input, graph, costs, changes, handovers);

    const { locations } = trace.definitions;
    this.plan = { communication, graph, handovers, costs, changes, waiting, origin: phases.whole.from };
    this.program = new Program(2 * graph.waits.length + 3 * handovers.posts.table.length + locations.length);
    let stalled = 0;
    for (const location of locations.keys()) {
      stalled += new LaneBuilder(this.plan, location, this.program).build().stalled;
      this.program.endLane();
    }

    this.run = new Run(this.program, signals, changes.contention?.layout);
    for (let { stuck } = this.run; stuck.length > 0; { stuck } = this.run) {
      const earliest = stuck.reduce((a, b) => (this.run.clock[b] < this.run.clock[a] ? b : a));
      const lanes = this.dropped < MOST_CAREFUL_DROPS ? [earliest] : stuck;
      for (const signal of lanes.map((lane) => this.run.signalOf(lane))) this.run.force(signal);
      this.dropped += lanes.length;
    }
    this.seconds = trace.seconds(
      Math.max(0, signals.table.rows.time[handovers.end] + phases.whole.from - phases.main.from),
    );
    this.stallSeconds = machine ? null : trace.seconds(stalled);
  }
}

/** Scaling a call scales the transfer that it waits for. */
function signalsOf(
  { trace, communication }: ReplayInput,
  graph: Graph,
  costs: Costs,
  { scale, scenario }: Changes,
  handovers: Handovers,
): Signals {
  const { calls } = communication;
  const { length } = graph;
  const factorOf = (signal: Signal) => scale[calls.path.get(graph.callOf(signal))] ?? 1;
  const earlier = headStarts(trace, communication, scenario);
  const signals = new Signals(length + handovers.signals.table.length);
  for (let signal = 0; signal < length; signal++) {
    const posts = graph.postsOf(signal);
    const delay = posts > 0 ? costs.delayOf(signal) : 0;
    signals.add(posts, (scenario.scale ? delay * factorOf(signal) : delay) - (earlier?.[signal] ?? 0));
  }
  signals.append(handovers.signals);
  return signals;
}

import { grouped, maxOf, minOf } from '../../base/lists';
import { median, theilSenSlope } from '../../base/statistics';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import { collectiveTime, flowOfOperation } from '../collectives';
import { defaultMachine, type Link, linkAcross, linkBetween, type Machine, streamingTime } from '../machine';
import { fitProtocol } from '../replay/protocol';
import type { Action, MeasuredRun } from './actions';

/** One action's wait, as the simulator sees it. */
interface Need {
  /** When the last post that it needs was made. */
  ready: Ticks;
  /** The seconds that it takes from then on, over this link. */
  timeOn(link: Link): number;
  bytes: number;
  /** NONE for a collective. */
  peer: Rank;
}

/** Applies the simulator's rules to measured times: whom a call waits for, and when it could end. */
export class NetworkRules {
  readonly eagerLimit: number;
  private readonly lastPost: Float64Array;
  private readonly rootPost: Float64Array;

  constructor(private readonly run: MeasuredRun) {
    const { sends, collectives, instances } = run.communication;
    const { locations } = run.trace.definitions;
    const { eagerLimit } = fitProtocol(run.communication, run.waits);
    this.eagerLimit = Math.min(eagerLimit, maxOf(sends.bytes.slice(), defaultMachine.network.eagerLimit));
    this.lastPost = new Float64Array(instances.length).fill(-Infinity);
    this.rootPost = this.lastPost.slice();
    for (const [location, { rank }] of locations.entries()) {
      for (let row = collectives.first[location]; row < collectives.first[location + 1]; row++) {
        const instance = run.communication.instanceOfCollective.get(row);
        if (instance === NONE) continue;
        this.lastPost[instance] = Math.max(this.lastPost[instance], collectives.posted.get(row));
        if (collectives.root.get(row) === rank) this.rootPost[instance] = collectives.posted.get(row);
      }
    }
  }

  /** Null if the operation waits for nobody, as an eager send does. */
  needOf(rank: Rank, { table, row, peer, bytes, enter }: Action): Need | null {
    const { communication, trace } = this.run;
    if (table === 'collectives') {
      const operation = communication.collectives.operation.get(row);
      const instance = communication.instanceOfCollective.get(row);
      const flow = flowOfOperation[operation];
      if (instance === NONE || flow === 'prefix' || (flow === 'toRoot' && peer !== rank)) return null;
      const ready = (flow === 'fromRoot' ? this.rootPost : this.lastPost)[instance];
      const timeOn = (link: Link) => collectiveTime(link, operation, trace.definitions.processes.length, bytes);
      return { ready, timeOn, bytes, peer: NONE };
    }
    const isEager = bytes <= this.eagerLimit;
    const partnerPost =
      table === 'receives'
        ? communication.sends.posted.get(communication.sendOfReceive.get(row))
        : communication.receives.posted.get(communication.receiveOfSend.get(row));
    if (partnerPost === undefined || (isEager && table === 'sends')) return null;
    const ready = isEager ? partnerPost : Math.max(partnerPost, enter);
    return { ready, timeOn: (link) => link.latency + streamingTime(link, bytes), bytes, peer };
  }

  /** Gives the time at which an action would end on a machine, if all posts came when they were measured. */
  endsOn(machine: Machine): (rank: Rank, action: Action) => Ticks {
    const { ticksPerSecond, processes } = this.run.trace.definitions;
    const acrossAll = linkAcross(machine, Int32Array.of(0, processes.length - 1));
    return (rank, { enter, completes }) => {
      let end = enter;
      for (const post of completes) {
        const need = this.needOf(rank, post);
        if (!need) continue;
        const link = need.peer === NONE ? acrossAll : linkBetween(machine, rank, need.peer);
        end = Math.max(end, need.ready + need.timeOn(link) * ticksPerSecond);
      }
      return end;
    };
  }
}

/** The time that a transfer took. Only a call that was already waiting shows that. */
export interface Transfer extends Need {
  rank: Rank;
  seconds: number;
}

export function transfersOf(run: MeasuredRun, rules: NetworkRules, rank: Rank, actions: Action[]): Transfer[] {
  return actions.flatMap(({ enter, leave, completes }) => {
    const needs = completes.flatMap((post) => rules.needOf(rank, post) ?? []);
    const last = maxOf(needs.map(({ ready }) => ready));
    const need = needs.find(({ ready }) => ready === last && ready >= enter);
    return need ? { ...need, rank, seconds: Math.max(0, run.trace.seconds(leave - need.ready)) } : [];
  });
}

/** The typical time of the messages of each size. Sizes within a factor of two count as one. */
function timesBySize(messages: Transfer[]) {
  const classes = [...grouped(messages, ({ bytes }) => Math.ceil(Math.log2(bytes))).values()];
  const medians = (key: 'bytes' | 'seconds') => classes.map((some) => median(some.map((message) => message[key])));
  return { sizes: medians('bytes'), times: medians('seconds') };
}

/** What the trace cannot tell comes from `assumed`. */
function fitLink(transfers: Transfer[], assumed: Link): { link: Link; isMeasured: boolean } {
  const messages = transfers.filter(({ peer }) => peer !== NONE);
  if (messages.length > 0) {
    const { sizes, times } = timesBySize(messages);
    const slope = sizes.length > 1 ? theilSenSlope(sizes, times) : 0;
    const steepest = minOf(sizes.map((bytes, index) => times[index] / bytes || Infinity));
    const perByte = Math.min(slope > 0 ? slope : 1 / assumed.bandwidth, steepest);
    const latency = Math.max(0, median(times.map((seconds, index) => seconds - perByte * sizes[index])));
    return { link: { latency, bandwidth: 1 / perByte }, isMeasured: slope > 0 };
  }
  // A collective's time is linear in the latency, so two points give the latency that explains it.
  const latencies = transfers.map(({ seconds, timeOn }) => {
    const [without, withOne] = [0, 1].map((latency) => timeOn({ ...assumed, latency }));
    return Math.max(0, (seconds - without) / (withOne - without));
  });
  return { link: latencies.length > 0 ? { ...assumed, latency: median(latencies) } : assumed, isMeasured: false };
}

/** A machine fills its nodes in the order of the ranks. A run that was placed in another way counts as one node. */
function ranksPerNode({ trace }: MeasuredRun): number {
  const nodes = trace.definitions.processes.map(({ node }) => node);
  const count = nodes.filter((node) => node === nodes[0]).length;
  return nodes.every((node, rank) => node === nodes[rank - (rank % count)]) ? count : nodes.length;
}

export function fitMachine(run: MeasuredRun, rules: NetworkRules, transfers: Transfer[]) {
  const cores = ranksPerNode(run);
  const staysOnNode = ({ rank, peer }: Transfer) =>
    peer === NONE
      ? cores === run.trace.definitions.processes.length
      : Math.floor(rank / cores) === Math.floor(peer / cores);
  const [within, between] = [true, false].map((stays) => transfers.filter((each) => staysOnNode(each) === stays));
  const [, defaultWithin, defaultBetween] = defaultMachine.network.links;
  const node = fitLink(within.length > 0 ? within : between, defaultWithin);
  const cluster = between.length > 0 ? fitLink(between, defaultBetween) : node;
  const machine: Machine = {
    ...defaultMachine,
    name: 'Fitted machine',
    coresPerDomain: cores,
    domainsPerNode: 1,
    network: { eagerLimit: rules.eagerLimit, links: [node.link, node.link, cluster.link, cluster.link] },
  };
  const notes = [
    between.length === 0 &&
      'The run shows no transfer between nodes, so these are assumed to be as fast as within a node.',
    !(node.isMeasured && cluster.isMeasured) &&
      "The run's transfers do not show how time grows with size, so the bandwidth is assumed. The latency is the rest of their time.",
  ];
  return { machine, notes: notes.filter((note) => note !== false) };
}

import { phasesLayer } from '../../analysis/efficiency/phases';
import { defineLayer, type Input } from '../../analysis/layer';
import type { Communication } from '../../analysis/matching/communication';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import type { Trace } from '../../index/trace';
import { NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import { Random } from '../noise';
import { Graph, type Protocol } from './graph';
import { costOn, LineFitter, type Lines } from './lines';
import { fitProtocol } from './protocol';

/**
 * A call that waits ends at the later of two times:
 *
 *     its entry  +  overhead of its function
 *     the last post that it needs  +  transfer of that kind of signal
 */
export interface Fit {
  protocol: Protocol;
  /** By region, and by kind of signal. */
  overheads: Lines;
  transfers: Lines;
}

/** What a call takes beyond this multiple of its fitted cost is a stall of that call, and no property of the network. */
const STALL_FACTOR = 2;
const MOST_SAMPLES = 50_000;
const ROUNDS = 12;
/** The first rounds count stalls in full, because the lines start far too low to tell what one is. */
const ROUGH_ROUNDS = 4;

/** What the lines say of one measured call at a time. */
export class CallModel {
  region = NONE;
  /** Of all that it completes. */
  bytes = 0;
  overhead = 0;
  /** The signal that ends it, or NONE if its overhead does. */
  signal = NONE;
  /** The fitted cost, and the measured one, from whichever of the two starts. */
  cost = 0;
  measured = 0;

  constructor(
    private readonly trace: Trace,
    private readonly calls: Communication['calls'],
    private readonly graph: Graph,
    private readonly fit: Omit<Fit, 'protocol'>,
  ) {}

  get stall(): number {
    return Math.max(0, this.measured - STALL_FACTOR * this.cost);
  }

  look(call: number, enter: Ticks): void {
    const { graph } = this;
    const waits = graph.waits.rows;
    let latest = -Infinity;
    this.region = this.trace.callTree.region[this.calls.path.get(call)];
    this.bytes = 0;
    for (let wait = graph.firstWait[call]; wait !== NONE; wait = waits.next[wait]) {
      const signal = waits.signal[wait];
      const bytes = graph.bytesOf(signal);
      const arrival = graph.readyOf(signal) + costOn(this.fit.transfers, graph.kindOf(signal), bytes);
      this.bytes += bytes;
      if (arrival <= latest) continue;
      latest = arrival;
      this.signal = signal;
    }
    this.overhead = costOn(this.fit.overheads, this.region, this.bytes);
    if (enter + this.overhead > latest) this.signal = NONE;
    const start = this.signal === NONE ? enter : graph.readyOf(this.signal);
    this.cost = this.signal === NONE ? this.overhead : latest - start;
    this.measured = this.calls.leave.get(call) - start;
  }
}

function sampleCalls({ calls }: Communication, graph: Graph, main: TimeRange): number[] {
  const random = new Random(0, 0);
  const chance = MOST_SAMPLES / graph.waits.length;
  const sample: number[] = [];
  for (let call = 0; call < calls.length; call++) {
    const counts =
      graph.firstWait[call] !== NONE && calls.enter.get(call) >= main.from && calls.leave.get(call) <= main.to;
    if (counts && random.next() < chance) sample.push(call);
  }
  return sample;
}

const needs = { communication: communicationLayer, waits: waitsLayer, phases: phasesLayer };

/** It alternates between finding what ends each call, and fitting each line to the calls that it ends. */
export function fitNetwork(
  { trace, communication, waits, phases }: Input<typeof needs>,
  graphOf = (protocol: Protocol) => new Graph(trace, communication, protocol),
): Fit {
  const { calls } = communication;
  const protocol = fitProtocol(communication, waits);
  const graph = graphOf(protocol);
  const overheads = new LineFitter(trace.definitions.regions.length);
  const transfers = new LineFitter(graph.kinds);
  const fit = { protocol, overheads: overheads.lines, transfers: transfers.lines };
  const sample = sampleCalls(communication, graph, phases.main);
  for (const call of sample) {
    const { signal, next } = graph.waits.rows;
    let start = calls.enter.get(call);
    for (let wait = graph.firstWait[call]; wait !== NONE; wait = next[wait]) {
      const sincePost = calls.leave.get(call) - graph.readyOf(signal[wait]);
      // A message that was sent long before its call began says little of the time that it took.
      transfers.bound(
        graph.kindOf(signal[wait]),
        sincePost,
        sincePost <= 2 * (calls.leave.get(call) - calls.enter.get(call)),
      );
      start = Math.max(start, graph.readyOf(signal[wait]));
    }
    overheads.bound(trace.callTree.region[calls.path.get(call)], calls.leave.get(call) - start, true);
  }

  const model = new CallModel(trace, calls, graph, fit);
  for (let round = 0; round < ROUNDS; round++) {
    for (const call of sample) {
      model.look(call, calls.enter.get(call));
      const cost = model.measured - (round < ROUGH_ROUNDS ? 0 : model.stall);
      if (model.signal === NONE) overheads.add(model.region, model.bytes, cost);
      else transfers.add(graph.kindOf(model.signal), graph.bytesOf(model.signal), cost);
    }
    overheads.fit();
    transfers.fit();
  }
  return fit;
}

export const fitLayer = defineLayer({ name: 'networkFit', needs, stored: true, compute: (input) => fitNetwork(input) });

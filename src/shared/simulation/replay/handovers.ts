import { type Dependencies, dependencyKinds } from '../../analysis/dependencies/dependencies';
import { helperLocations } from '../../analysis/devices/host-threads';
import { START_LATENCY } from '../../analysis/devices/stream-waits';
import type { Phases } from '../../analysis/efficiency/phases';
import { pathsWithRole } from '../../analysis/matching/call-roles';
import type { Communication } from '../../analysis/matching/communication';
import { isForReceiver, isForSender, isInCollective, Pattern, type Waits } from '../../analysis/waits/waits';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { GrowingTable } from '../../trace/table';
import { type Signal, Signals } from '../core/program';
import type { Graph } from './graph';
import { Waiting } from './loosened-calls';

interface HandoverInput {
  trace: Trace;
  communication: Communication;
  waits: Waits;
  dependencies: Dependencies;
  phases: Phases;
}

/** Waits in which all who meet need each other, whoever came last this time. */
const meetings = new Set([
  Pattern.waitAtFinalize,
  Pattern.waitAtFence,
  Pattern.waitAtWindowCreate,
  Pattern.waitAtWindowFree,
  Pattern.ompExplicitBarrier,
  Pattern.ompImplicitBarrier,
]);

/** The seconds that a device takes between two kernels that are both queued, as recent GPUs do. */
const QUEUED_GAP = 1.5e-6;
const LAUNCH = dependencyKinds.indexOf('launch');
const ORDER = dependencyKinds.indexOf('order');
const isOfHostCall = dependencyKinds.map((kind) => kind === 'sync' || kind === 'copy');

/** Rows of any location, which can then be gone through by location and time. */
class Agenda {
  readonly table = new GrowingTable({ from: 'f64', time: 'f64', signal: 'i32' });
  private readonly byLocation = new Map<LocationIndex, number[]>();
  private readonly sorted = new Set<LocationIndex>();

  add(location: LocationIndex, from: Ticks, time: Ticks, signal: Signal): void {
    const row = this.table.add();
    const { rows } = this.table;
    rows.from[row] = from;
    rows.time[row] = time;
    rows.signal[row] = signal;
    if (!this.byLocation.get(location)?.push(row)) this.byLocation.set(location, [row]);
  }

  /** To be asked only once all rows are added. */
  of(location: LocationIndex): number[] {
    const { from, time } = this.table.rows;
    const rows = this.byLocation.get(location) ?? [];
    if (!this.sorted.has(location)) rows.sort((a, b) => time[a] - time[b] || from[a] - from[b] || 0);
    this.sorted.add(location);
    return rows;
  }
}

/**
 * The dependencies that the graph of messages lacks: between threads, with devices, in one-sided communication and in
 * probes. They come from the analysis, so apart from meetings, a wait keeps the cause that it had in the measured run.
 */
export class Handovers {
  readonly posts = new Agenda();
  /** A location idles `from` one time up to another, for a signal. */
  readonly stops = new Agenda();
  private readonly meetings = new Map<LocationIndex, Map<Ticks, Signal>>();
  /** Their signals, which a replay numbers after those of the graph. */
  readonly signals = new Signals();
  /** It fires when the replayed range ends. */
  readonly end: Signal;
  private readonly firstSignal: Signal;

  /** `waiting` is by row of `calls`: its `Waiting`, or null if all wait as measured. */
  constructor(input: HandoverInput, graph: Graph, waiting: Uint8Array | null) {
    const { trace, communication } = input;
    this.firstSignal = graph.length;
    this.addWaits(input.waits, communication, graph.isRendezvous, waiting);
    this.addDependencies(input.dependencies, communication, waiting, trace.definitions.ticksPerSecond);
    this.end = this.addEnd(input);
  }

  private addSignal(posts: number, delay: number): Signal {
    return this.firstSignal + this.signals.add(posts, delay);
  }

  private addEnd({ trace, communication: { calls, finalizes }, phases: { main } }: HandoverInput): Signal {
    const { definitions } = trace;
    const isHelper = helperLocations(trace);
    // An OpenMP worker may idle until the end. What it does reaches its main thread through the join.
    const hasTeams = pathsWithRole(trace, 'parallel').includes(1) && pathsWithRole(trace, 'idle').includes(1);
    const isWorker = (location: number) =>
      hasTeams && definitions.processes[definitions.locations[location].rank].firstLocation !== location;
    const hasFinalize = finalizes.enter.includes(main.to);
    const ends = hasFinalize ? Array.from(finalizes.enter, (time, row) => [finalizes.location[row], time]) : [];
    for (const location of definitions.locations.keys()) {
      // A device is done with its last kernel, although a tracer may record it as idle after that.
      const lastCall = isOnDevice(definitions, location) ? calls.first[location + 1] - 1 : NONE;
      if (lastCall >= calls.first[location]) ends.push([location, Math.min(calls.leave.get(lastCall), main.to)]);
      else if (!hasFinalize && !isHelper[location] && !isWorker(location))
        ends.push([location, Math.min(trace.rangeOf(location)?.to ?? main.from, main.to)]);
    }
    const end = this.addSignal(ends.length, 0);
    for (const [location, time] of ends) this.posts.add(location, time, time, end);
    return end;
  }

  private addWaits(
    waits: Waits,
    { sends, receives }: Communication,
    isRendezvous: Uint8Array,
    waiting: Uint8Array | null,
  ): void {
    const { first, pattern, call, operation, start, end, causeLocation, causeTime } = waits;
    const isInGraph = (wait: number) => {
      if (isForSender[pattern.get(wait)]) return receives.call.get(operation.get(wait)) === call.get(wait);
      if (isForReceiver[pattern.get(wait)])
        return sends.call.get(operation.get(wait)) === call.get(wait) || !isRendezvous[operation.get(wait)];
      return isInCollective[pattern.get(wait)] === 1;
    };
    for (let location = 0; location + 1 < first.length; location++) {
      for (let wait = first[location]; wait < first[location + 1]; wait++) {
        // What a wait for a device needs is among the dependencies.
        if (isInGraph(wait) || causeLocation.get(wait) < 0 || pattern.get(wait) === Pattern.waitForDevice) continue;
        if (waiting?.[call.get(wait)] === Waiting.skips)
          this.stops.add(location, start.get(wait), end.get(wait), this.addSignal(0, 0));
        else if (!meetings.has(pattern.get(wait)))
          this.link(causeLocation.get(wait), causeTime.get(wait), location, start.get(wait), end.get(wait));
        // A thread may idle several times in a barrier, between tasks. It has arrived only in the last of them.
        else if (end.get(wait) === causeTime.get(wait))
          this.meet(causeLocation.get(wait), end.get(wait), location, start.get(wait));
      }
    }
  }

  private addDependencies(
    dependencies: Dependencies,
    { calls }: Communication,
    waiting: Uint8Array | null,
    ticksPerSecond: number,
  ): void {
    const [usualGap, latency] = [QUEUED_GAP * ticksPerSecond, START_LATENCY * ticksPerSecond];
    const { first, time, idleFrom, kind, sourceLocation, sourceTime } = dependencies;
    for (let location = 0; location + 1 < first.length; location++) {
      const callAt = (moment: Ticks) =>
        calls.enter.firstAbove(moment, calls.first[location], calls.first[location + 1]) - 1;
      for (let row = first[location]; row < first[location + 1]; row++) {
        const from = Math.min(idleFrom[row], time[row]);
        const to = kind[row] === ORDER ? time[row] : Math.max(from, Math.min(sourceTime[row], time[row]));
        if (isOfHostCall[kind[row]] && waiting?.[callAt(from)] === Waiting.skips)
          this.stops.add(location, from, to, this.addSignal(0, 0));
        else {
          // The way from a launch to its kernel takes time only if the device has nothing else to do meanwhile.
          const isLast = row + 1 === first[location + 1] || time[row + 1] > time[row];
          const travels =
            kind[row] === LAUNCH && isLast && time[row] - sourceTime[row] <= latency && time[row] - usualGap > to;
          const end = travels ? time[row] - usualGap : to;
          this.link(sourceLocation[row], sourceTime[row], location, from, end, travels ? end - sourceTime[row] : 0);
        }
      }
    }
  }

  private link(
    source: LocationIndex,
    sourceTime: Ticks,
    location: LocationIndex,
    from: Ticks,
    to: Ticks,
    delay = 0,
  ): void {
    const signal = this.addSignal(1, Math.min(delay, to - sourceTime));
    this.posts.add(source, sourceTime, sourceTime, signal);
    this.stops.add(location, from, to, signal);
  }

  private meet(last: LocationIndex, time: Ticks, location: LocationIndex, arrival: Ticks): void {
    const ofLast = this.meetings.get(last) ?? new Map<Ticks, Signal>();
    this.meetings.set(last, ofLast);
    let signal = ofLast.get(time);
    if (signal === undefined) {
      signal = this.addSignal(0, 0);
      ofLast.set(time, signal);
      this.arrive(last, time, time, signal);
    }
    this.arrive(location, arrival, time, signal);
  }

  private arrive(location: LocationIndex, arrival: Ticks, release: Ticks, signal: Signal): void {
    this.signals.table.rows.posts[signal - this.firstSignal]++;
    this.posts.add(location, arrival, arrival, signal);
    this.stops.add(location, arrival, release, signal);
  }
}

import { communicationLayer } from '../shared/analysis/matching/communication-layer';
import type { AnalysisOptions } from '../shared/analysis/options';
import type { Trace } from '../shared/index/trace';
import type { QueryName, QueryParameters, QueryResult } from '../shared/query/registry/queries';
import type { Definitions, LocationIndex, RankNumber, Ticks } from '../shared/trace/definitions';
import { knownRanks } from '../shared/trace/rank-numbers';
import { createEngine } from './backend/create-engine';
import { type CallEvent, callEvents } from './library/call-events';
import { type Message, messagesOf } from './library/messages';

export type {
  Communicator,
  EcmWork,
  Mpi,
  Request,
  RooflineWork,
  Skeleton,
  Work,
} from '../shared/simulation/skeleton/api';
export type { Location, Process, Region } from '../shared/trace/definitions';
export type { MessageEnd } from './library/messages';
export type { AnalysisOptions, CallEvent, Definitions, Message, QueryName, QueryParameters, QueryResult };

/** Seconds from the start of the trace. A missing edge is open. */
export interface Span {
  from?: number;
  to?: number;
}

/** A trace, open for a script. Times are seconds from its start, on corrected clocks unless the options say no. */
export interface ScriptTrace {
  readonly definitions: Definitions;
  /** The location of a rank's main thread. Its other threads and streams follow it. */
  locationOf(rank: RankNumber): LocationIndex;
  /** A location's enters and leaves, in order. */
  events(location: LocationIndex, span?: Span): Iterable<CallEvent>;
  /** The matched messages that a location sent or received, in the order in which it posted them. */
  messages(location: LocationIndex): Promise<Iterable<Message>>;
  /** Any analysis that the window or a command shows. */
  query<Name extends QueryName>(name: Name, parameters: QueryParameters<Name>): Promise<QueryResult<Name>>;
  /** Between seconds and the clock ticks that the ranges of queries take. */
  ticksAt(seconds: number): Ticks;
  secondsAt(ticks: Ticks): number;
  close(): Promise<void>;
}

/** Opens a trace of any format, or a folder that `idlewave index` wrote. It shares the commands' cache. */
export async function openTrace(path: string, options: Partial<AnalysisOptions> = {}): Promise<ScriptTrace> {
  const engine = createEngine();
  let trace: Trace;
  const opening = engine.open(path);
  try {
    trace = await (await opening).read(options);
  } catch (error) {
    await engine.dispose();
    throw error;
  }
  const opened = await opening;
  const checked = (location: LocationIndex) => {
    if (trace.definitions.locations[location]) return location;
    throw new RangeError(`There is no location ${location}.`);
  };
  const withKnownRanks = <Parameters>(parameters: Parameters): Parameters => {
    const { ranks } = Object(parameters);
    return Array.isArray(ranks) ? { ...parameters, ranks: knownRanks(trace.definitions, ranks) } : parameters;
  };
  return {
    definitions: trace.definitions,
    locationOf(rank) {
      const process = trace.definitions.processes[knownRanks(trace.definitions, [rank])[0]];
      if (process) return process.firstLocation;
      throw new RangeError(`There is no rank ${rank}.`);
    },
    events: (location, { from = -Infinity, to = Infinity } = {}) =>
      callEvents(trace, checked(location), trace.timeAt(from), trace.timeAt(to)),
    messages: async (location) => messagesOf(trace, await opened.layer(communicationLayer, options), checked(location)),
    query: (name, parameters) => opened.query(name, withKnownRanks(parameters), options),
    ticksAt: (seconds) => trace.timeAt(seconds),
    secondsAt: (ticks) => trace.secondsAt(ticks),
    close: () => engine.dispose(),
  };
}

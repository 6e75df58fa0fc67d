import type { AnalysisOptions } from '../analysis/options';
import type { ChunkKey } from '../index/chunk-key';
import type { BlockInfo, Manifest, Outline, SkimInfo } from '../index/manifest';
import type { QueryName, QueryParameters, QueryResult } from '../query/registry/queries';
import type { Question } from '../query/timeline/question';
import type { DrawingWork } from '../scene/source';
import type { Scenario } from '../simulation/replay/scenario';
import type { SkeletonRequest } from '../simulation/skeleton/runs';
import type { MadeRun } from './made-run';
import type { TaskName, TaskParameters, TaskResult } from './tasks';

/** Names one opening of a trace. The viewer chooses it, so it can cancel before the engine has answered. */
export type Handle = string;

/** Errors lose their class on the way, so this one is known by its message. */
export const TRACE_CLOSED = 'The trace was closed.';

export interface TraceIdentity {
  /** Changes whenever a source file or the program does. Everything cached is keyed by it. */
  id: string;
  path: string;
  /** For titles. */
  name: string;
}

export type TraceEvent =
  /** Only while the source is being parsed. `fraction` covers all of that, from 0 to 1. */
  | { type: 'progress'; fraction: number }
  | { type: 'outline'; outline: Outline }
  /** A large trace is skimmed first. With several threads, a block may be indexed before the last skim is done. */
  | { type: 'skim'; index: number; skim: SkimInfo }
  | { type: 'block'; index: number; block: BlockInfo }
  /** The only event when the engine has the index already. */
  | { type: 'indexed'; manifest: Manifest }
  /** The trace opens all the same. */
  | { type: 'warning'; message: string }
  | { type: 'failed'; message: string };

export type TraceListener = (event: TraceEvent) => void;

/** What a viewer asks of the engine, over a MessagePort or a WebSocket. Errors carry a message fit for users. */
export interface TraceService {
  /** Answers without parsing. Indexing goes on afterwards, and reports through `onTraceEvent`. */
  open(handle: Handle, path: string): Promise<TraceIdentity>;
  /** Also cancels indexing, unless another handle has the same trace open. */
  close(handle: Handle): Promise<void>;
  /** Waits until the blocks are indexed, unless a skim is there to cut from. This and the next may come over another connection than `open`. */
  chunks(handle: Handle, keys: ChunkKey[]): Promise<Uint8Array[]>;
  /** One query with each of the parameters, as a scene takes the answers. It never queues behind other queries. */
  answersToDraw(handle: Handle, name: DrawingWork, questions: Question[], options: AnalysisOptions): Promise<unknown[]>;
  /** Waits for the index and for the layers that the query needs. A `ticket` lets it be cancelled. */
  query<Name extends QueryName>(
    handle: Handle,
    name: Name,
    parameters: QueryParameters<Name>,
    options: AnalysisOptions,
    ticket?: string,
  ): Promise<QueryResult<Name>>;
  task<Name extends TaskName>(
    name: Name,
    traces: { handle: Handle; options: AnalysisOptions }[],
    parameters: TaskParameters<Name>,
    ticket?: string,
  ): Promise<TaskResult<Name>>;
  /** Both write their run into the engine's cache, from where it can be opened like any trace. */
  simulate(request: SkeletonRequest, ticket?: string): Promise<MadeRun>;
  replay(handle: Handle, scenario: Scenario, options: AnalysisOptions, ticket?: string): Promise<MadeRun>;
  /** An open trace that one of those two made, as a zip file. */
  packRun(handle: Handle): Promise<Uint8Array>;
  /** The query, task or run rejects. */
  cancel(ticket: string): Promise<void>;
}

/** What the engine tells a viewer. */
export interface ViewerService {
  onTraceEvent(handle: Handle, event: TraceEvent): void;
}

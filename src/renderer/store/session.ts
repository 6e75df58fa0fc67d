import type { StoreApi } from 'zustand';
import type { AnalysisOptions } from '../../shared/analysis/options';
import type { Extent } from '../../shared/index/manifest';
import type { QueryName, QueryParameters, QueryResult } from '../../shared/query/registry/queries';
import type { Handle, TraceIdentity } from '../../shared/rpc/protocol';
import type { RowLayout } from '../../shared/scene/rows';
import type { Definitions, LocationIndex, Rank, Ticks, TimeRange } from '../../shared/trace/definitions';
import type { DrawingHints } from '../../shared/view/hints';
import type { Caption, Reference, Selection, Trail, View } from '../../shared/view/view';
import type { Pictures } from './pictures';

export type Status =
  | { phase: 'indexing'; fraction: number }
  | { phase: 'analysing' }
  | { phase: 'ready' }
  | { phase: 'failed'; message: string };

export interface SessionState {
  status: Status;
  /** Each is null until it is known. */
  identity: TraceIdentity | null;
  definitions: Definitions | null;
  extent: Extent | null;
  /** The same on corrected clocks, if they differ. */
  correctedExtent: Extent | null;
  /** In a comparison, the time that the two runs cover together. The view may move within it. */
  reach: TimeRange | null;
  view: View;
  /** Ranges to go back and forward to, nearest last. */
  history: { back: TimeRange[]; forward: TimeRange[] };
  /** The size of the timeline's drawing area, in CSS pixels. */
  plot: { width: number; height: number };
  /** How deep the calls of each unfolded row go, once that is known. */
  depths: Record<LocationIndex, number>;
  /** Null until the trace is indexed. */
  hints: DrawingHints | null;
  selection: Selection | null;
  trail: Trail | null;
  caption: Caption | null;
  /** While it is set, the calls are coloured against their twins in that run. */
  reference: Reference | null;
  /** The last `view.search` that the engine answered. The timeline draws this one. */
  search: string;
  /** The time under the pointer, or where a panel has put it. */
  cursor: Ticks | null;
  /** Something the user should know that does not stop the trace from showing, such as a full disk. */
  warning: string | null;
}

/** One open trace. Its state lives and dies with it. */
export interface Session {
  readonly path: string;
  /** For tasks. It stays the same when the engine restarts. */
  readonly handle: Handle;
  readonly pictures: Pictures;
  readonly store: StoreApi<SessionState>;
  /** Asks the engine, with the view's analysis options and any further ones. */
  query<Name extends QueryName>(
    name: Name,
    parameters: QueryParameters<Name>,
    signal?: AbortSignal,
    options?: Partial<AnalysisOptions>,
  ): Promise<QueryResult<Name>>;
  /** Where the rows lie. Null until the definitions are known. */
  layout(): RowLayout | null;
  changeView(change: Partial<View>): void;
  /**
   * Zooms to a range with some margin, scrolls a location into sight, and adds to the zoom history. Where rows are too
   * thin to be named, it also zooms to the rows of `ranks`.
   */
  reveal(target: { range?: TimeRange; location?: LocationIndex; ranks?: Rank[] }): void;
  /** Gives its functions the colours that they have in another run, or with null their own again. */
  colourLike(other: DrawingHints | null): void;
  /** Also cancels opening. */
  close(): void;
}

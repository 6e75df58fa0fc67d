import type { NameRule } from '../analysis/compare/names';
import { type AnalysisOptions, defaultOptions } from '../analysis/options';
import type { LocationIndex, Rank, Ticks, TimeRange } from '../trace/definitions';

export type RowOrder =
  | { by: 'rank' }
  | { by: 'node' }
  /** Any other order, such as hops from a wave's origin. Ranks that it leaves out follow in rank order. */
  | { by: 'list'; ranks: Rank[]; label: string };

export interface MessageFilter {
  communicator?: number;
  tag?: number;
  leastBytes?: number;
  mostBytes?: number;
}

/** All that decides what the timeline and the charts show. Plain JSON, because users save and share it. */
export interface View {
  /** The edges may fall between ticks. */
  range: TimeRange;
  /** In CSS pixels. Null fits all rows to the height. */
  rowHeight: number | null;
  /** The row at the top edge, with a fraction. */
  topRow: number;
  /** Null shows all. */
  ranks: Rank[] | null;
  order: RowOrder;
  pinned: Rank[];
  /** Rows that show their whole call stack. */
  unfolded: LocationIndex[];
  overlays: { waits: boolean; waves: boolean; criticalPath: boolean; messages: boolean; collectives: boolean };
  colourBy: { by: 'function' | 'group' | 'waiting' } | { by: 'counter'; counter: number };
  /** The user's own colours, as "#rrggbb", by function or group name. */
  colours: Record<string, string>;
  /** By name. */
  hiddenFunctions: string[];
  messageFilter: MessageFilter;
  search: string;
  analysis: AnalysisOptions;
}

export const defaultView: View = {
  range: { from: 0, to: 1 },
  rowHeight: null,
  topRow: 0,
  ranks: null,
  order: { by: 'rank' },
  pinned: [],
  unfolded: [],
  overlays: { waits: true, waves: true, criticalPath: true, messages: true, collectives: true },
  colourBy: { by: 'function' },
  colours: {},
  hiddenFunctions: [],
  messageFilter: {},
  search: '',
  analysis: defaultOptions,
};

export type Selection =
  /** The call at `depth` (1 is outermost) that is open at `time`. */
  | { kind: 'call'; location: LocationIndex; time: Ticks; depth: number }
  /** `send` counts the sending location's sends. */
  | { kind: 'message'; location: LocationIndex; send: number }
  | { kind: 'wave'; wave: number }
  | { kind: 'range'; range: TimeRange };

/** In CSS pixels. */
export interface Size {
  width: number;
  height: number;
}

/** A span of time with a name, such as an iteration. */
export interface Caption {
  text: string;
  range: TimeRange;
}

/** Another open run, against which the calls are coloured. */
export interface Reference {
  handle: string;
  options: AnalysisOptions;
  names: NameRule[];
}

/** Linked stretches that a panel wants drawn over the timeline, such as the chain of causes of a wait. */
export interface Trail {
  label: string;
  stretches: { location: LocationIndex; from: Ticks; to: Ticks; label?: string }[];
  /** The stretch that the user has stepped to. */
  current: number;
}

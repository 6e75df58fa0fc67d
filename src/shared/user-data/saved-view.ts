import { dequal } from 'dequal/lite';
import { z } from 'zod';
import type { Extent } from '../index/manifest';
import type { Definitions, TimeRange } from '../trace/definitions';
import { knownRanks, rankNumbers } from '../trace/rank-numbers';
import { defaultView, type View } from '../view/view';

const index = z.int().nonnegative();

/** Seconds from the trace's start, which unlike ticks mean the same to every release and to a reader of the file. */
export const spanSchema = z.object({ from: z.number(), to: z.number() }).refine(({ from, to }) => from <= to);

/** What is missing keeps its default, so a file may be written by hand. */
export const savedViewSchema = z
  .object({
    seconds: spanSchema,
    /** When the last rank left MPI_Init. That differs from run to run, and `seconds` moves with it. */
    mainStart: z.number(),
    rowHeight: z.number().positive().nullable(),
    topRow: z.number().nonnegative(),
    /** In a view file: the size of the rows on the screen, so that a figure can show the same ones. */
    screen: z.object({ width: z.number().min(1).max(100_000), height: z.number().min(1).max(100_000) }),
    /** Without it, ranks count the trace's rows from 0, if it has that many. The two differ in a part of a run. */
    ownRankNumbers: z.boolean(),
    ranks: z.array(index).nullable(),
    order: z.union([
      z.object({ by: z.enum(['rank', 'node']) }),
      z.object({ by: z.literal('list'), ranks: z.array(index), label: z.string() }),
    ]),
    pinned: z.array(index),
    unfolded: z.array(index),
    overlays: z.record(z.string(), z.boolean()),
    colourBy: z.union([
      z.object({ by: z.enum(['function', 'group', 'waiting']) }),
      z.object({ by: z.literal('counter'), counter: index }),
    ]),
    colours: z.record(z.string(), z.string().regex(/^#[\da-f]{6}$/i)),
    hiddenFunctions: z.array(z.string()),
    messageFilter: z
      .object({ communicator: index, tag: z.int(), leastBytes: z.number(), mostBytes: z.number() })
      .partial(),
    search: z.string(),
    analysis: z.looseObject({
      clockCorrection: z.boolean(),
      delayThreshold: z.number().optional(),
      iterationSeconds: z.number().optional(),
      iterationMarker: z.string().optional(),
      waveSigma: z.number().optional(),
    }),
  })
  .partial();

export type Span = z.infer<typeof spanSchema>;
export type SavedView = z.infer<typeof savedViewSchema>;

interface IndexedTrace {
  definitions: Definitions;
  extent: Extent;
}

export function spanOf({ from, to }: TimeRange, { definitions, extent }: IndexedTrace): Span {
  const seconds = (time: number) => (time - extent.whole.from) / definitions.ticksPerSecond;
  return { from: seconds(from), to: seconds(to) };
}

export function rangeOf({ from, to }: Span, { definitions, extent }: IndexedTrace): TimeRange {
  const ticks = (seconds: number) => extent.whole.from + seconds * definitions.ticksPerSecond;
  return { from: ticks(from), to: ticks(to) };
}

const mainStartOf = (trace: IndexedTrace) => spanOf(trace.extent.main, trace).from;

function movedBy({ from, to }: Span, seconds: number): Span {
  return seconds === 0 ? { from, to } : { from: Math.max(0, from + seconds), to: to + seconds };
}

type RankLists = Pick<SavedView, 'ranks' | 'pinned' | 'order'>;

function mapRanks({ ranks, pinned, order }: RankLists, change: (list: number[]) => number[]): RankLists {
  return {
    ...(ranks && { ranks: change(ranks) }),
    ...(pinned && { pinned: change(pinned) }),
    ...(order?.by === 'list' && { order: { ...order, ranks: change(order.ranks) } }),
  };
}

export function saveView({ range, ...view }: View, trace: IndexedTrace): SavedView {
  return {
    seconds: spanOf(range, trace),
    mainStart: mainStartOf(trace),
    ...view,
    ownRankNumbers: true,
    ...mapRanks(view, (ranks) => rankNumbers(trace.definitions, ranks)),
    analysis: { ...view.analysis },
  };
}

function restoreRanks(saved: SavedView, definitions: Definitions): RankLists {
  const named = [saved.ranks, saved.pinned, saved.order?.by === 'list' ? saved.order.ranks : null];
  const countsRows = !saved.ownRankNumbers && named.flat().every((rank) => (rank ?? 0) < definitions.processes.length);
  return countsRows ? {} : mapRanks(saved, (numbers) => knownRanks(definitions, numbers));
}

/** Lays a saved view over `base`. What the trace does not have is dropped: the view may come from another run. */
export function restoreView(given: SavedView, base: View, trace: IndexedTrace): View {
  const {
    seconds,
    mainStart,
    ownRankNumbers: _,
    screen: __,
    ...saved
  } = { ...given, ...restoreRanks(given, trace.definitions) };
  const { processes, locations, counters, communicators } = trace.definitions;
  const below = (count: number, indices: number[]) => [...new Set(indices)].filter((index) => index < count);
  const view: View = { ...base, ...saved, overlays: { ...base.overlays, ...saved.overlays } };
  const shift = mainStart === undefined ? 0 : mainStartOf(trace) - mainStart;
  const range = seconds && rangeOf(movedBy(seconds, shift), trace);
  const { whole } = trace.extent;
  const ranks = below(processes.length, view.ranks ?? []).sort((a, b) => a - b);
  const { communicator, ...otherConditions } = view.messageFilter;
  return {
    ...view,
    range: range && range.from < range.to && range.from < whole.to && range.to > whole.from ? range : base.range,
    topRow: view.topRow < locations.length ? view.topRow : 0,
    ranks: ranks.length > 0 ? ranks : null,
    order: view.order.by === 'list' ? { ...view.order, ranks: below(processes.length, view.order.ranks) } : view.order,
    pinned: below(processes.length, view.pinned),
    unfolded: below(locations.length, view.unfolded),
    colourBy: view.colourBy.by === 'counter' && !counters[view.colourBy.counter] ? base.colourBy : view.colourBy,
    messageFilter: communicator === undefined || communicators[communicator] ? view.messageFilter : otherConditions,
  };
}

/** Adds what another trace's view sets. That it has no filter, pin or search is no reason to drop the user's. */
export function addForeignView(saved: SavedView, own: View, trace: IndexedTrace): View {
  const isSet = ([name, value]: [string, unknown]) => !dequal(value, defaultView[name as keyof View]);
  const view = restoreView(Object.fromEntries(Object.entries(saved).filter(isSet)), own, trace);
  const joined = <Item>(mine: Item[], theirs: Item[]) => [...new Set([...mine, ...theirs])];
  return {
    ...view,
    ranks: view.ranks ?? own.ranks,
    pinned: joined(own.pinned, view.pinned),
    unfolded: joined(own.unfolded, view.unfolded),
    hiddenFunctions: joined(own.hiddenFunctions, view.hiddenFunctions),
  };
}

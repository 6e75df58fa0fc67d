import { clamp } from '../../shared/base/numbers';
import type { Extent } from '../../shared/index/manifest';
import { TALLEST_ROW } from '../../shared/scene/rows';
import { type LocationIndex, NONE, type Rank, type TimeRange } from '../../shared/trace/definitions';
import type { Size } from '../../shared/view/view';
import type { Session, SessionState } from './session';

const HISTORY_LENGTH = 100;
/** Steps of a wheel or a held key that follow each other this closely are one entry in the history. */
const GESTURE_PAUSE_MS = 600;
const [LOWEST_NAMED_ROW, FRAMED_ROW] = [8, 16];
/** Framed ranks keep some neighbours in sight. */
const FRAME_MARGIN = 1.2;
const lastMoves = new WeakMap<Session, number>();

export const shownExtent = (state: SessionState): Extent | null => state.correctedExtent ?? state.extent;

/** The size of the rows on the screen, unless they have no room there. */
export function screenOf(session: Session): Size | undefined {
  const { width, height } = session.store.getState().plot;
  return width >= 1 && height >= 1 ? { width, height } : undefined;
}

/** Shows a range, kept within the run and at least a tick wide. */
export function showRange(session: Session, wanted: TimeRange, kind: 'jump' | 'gesture' = 'jump'): void {
  const { view, history, reach } = session.store.getState();
  const limits = reach ?? shownExtent(session.store.getState())?.whole;
  if (!limits) return;
  const span = Math.max(1, Math.min(wanted.to - wanted.from, limits.to - limits.from));
  const from = clamp((wanted.from + wanted.to - span) / 2, limits.from, limits.to - span);
  if (Number.isNaN(from) || (from === view.range.from && from + span === view.range.to)) return;
  const continues = kind === 'gesture' && performance.now() - (lastMoves.get(session) ?? -Infinity) < GESTURE_PAUSE_MS;
  lastMoves.set(session, kind === 'gesture' ? performance.now() : -Infinity);
  session.store.setState({
    view: { ...view, range: { from, to: from + span } },
    history: continues ? history : { back: [...history.back.slice(1 - HISTORY_LENGTH), view.range], forward: [] },
  });
}

/** A factor above 1 zooms in. The time at `anchor`, a share of the width, stays where it is. */
export function zoomBy(session: Session, factor: number, anchor = 0.5): void {
  const { from, to } = session.store.getState().view.range;
  const span = Math.max(1, (to - from) / factor);
  const start = from + (to - from - span) * anchor;
  showRange(session, { from: start, to: start + span }, 'gesture');
}

/** By a share of the visible span; positive is later. */
export function panBy(session: Session, share: number): void {
  const { from, to } = session.store.getState().view.range;
  showRange(session, { from: from + (to - from) * share, to: to + (to - from) * share }, 'gesture');
}

export function scrollBy(session: Session, pixels: number): void {
  const layout = session.layout();
  if (layout) session.changeView({ topRow: layout.topRowAt(layout.scroll + pixels) });
}

export function showWholeRun(session: Session): void {
  const extent = shownExtent(session.store.getState());
  if (extent) showRange(session, extent.whole);
}

/** The time between MPI_Init and MPI_Finalize. */
export function showMainPhase(session: Session): void {
  const extent = shownExtent(session.store.getState());
  if (extent) showRange(session, extent.main);
}

export function stepHistory(session: Session, direction: 'back' | 'forward'): void {
  const { view, history } = session.store.getState();
  const range = history[direction].at(-1);
  if (!range) return;
  const opposite = direction === 'back' ? 'forward' : 'back';
  lastMoves.delete(session);
  session.store.setState({
    view: { ...view, range },
    history: {
      ...history,
      [direction]: history[direction].slice(0, -1),
      [opposite]: [...history[opposite], view.range],
    },
  });
}

export function fitRows(session: Session): void {
  session.changeView({ rowHeight: null, topRow: 0 });
}

/** Puts the point at `share` of a row at the height `y`. */
function placeRow(session: Session, row: number, share: number, y: number): void {
  const layout = session.layout();
  if (layout) scrollBy(session, layout.top(row) + share * layout.heightOf(row) - y);
}

/** A factor above 1 makes rows taller. The row at the height `anchor` stays where it is. */
export function scaleRows(session: Session, factor: number, anchor = session.store.getState().plot.height / 2): void {
  const layout = session.layout();
  if (!layout) return;
  const rowHeight = Math.min(TALLEST_ROW, layout.rowHeight * factor);
  const row = layout.rowAt(anchor);
  if (factor < 1 && rowHeight * layout.rows.locations.length <= layout.height) fitRows(session);
  else session.changeView({ rowHeight });
  if (row !== NONE) placeRow(session, row, (anchor - layout.top(row)) / layout.heightOf(row), anchor);
}

export function toggleUnfolded(session: Session, location: LocationIndex): void {
  const { unfolded } = session.store.getState().view;
  session.changeView({
    unfolded: unfolded.includes(location) ? unfolded.filter((other) => other !== location) : [...unfolded, location],
  });
}

/** Adds to the filter those ranks that have no row. */
function admit(session: Session, ranks: Rank[]): void {
  const { view } = session.store.getState();
  const shown = view.ranks && new Set([...view.ranks, ...view.pinned]);
  const lacking = new Set(ranks.filter((rank) => shown && !shown.has(rank)));
  if (view.ranks && lacking.size > 0) session.changeView({ ranks: [...view.ranks, ...lacking].sort((a, b) => a - b) });
}

function revealLocation(session: Session, location: LocationIndex): void {
  const rank = session.store.getState().definitions?.locations[location]?.rank;
  if (rank === undefined) return;
  admit(session, [rank]);
  const layout = session.layout();
  const row = layout?.rows.rowOf[location] ?? NONE;
  if (!layout || row < layout.rows.pinned) return;
  const top = layout.top(row);
  if (top < layout.pinnedHeight || top + layout.heightOf(row) > layout.height)
    placeRow(session, row, 0.5, layout.height / 2);
}

/** Makes the rows of some ranks high enough to be named, or as high as shows them all, and puts them in the middle. */
function frameRanks(session: Session, ranks: Rank[]): void {
  const { definitions, view } = session.store.getState();
  admit(session, ranks);
  const layout = session.layout();
  if (!definitions || !layout) return;
  const wanted = new Set(ranks);
  const isWanted = (location: LocationIndex, row: number) =>
    row >= layout.rows.pinned && wanted.has(definitions.locations[location].rank);
  const [first, last] = [layout.rows.locations.findIndex(isWanted), layout.rows.locations.findLastIndex(isWanted)];
  if (first === NONE) return;
  const room = layout.height - layout.pinnedHeight;
  const fitting = room / ((last - first + 1) * FRAME_MARGIN);
  const rowHeight = Math.min(fitting, Math.max(FRAMED_ROW, layout.rowHeight));
  if (rowHeight * layout.rows.locations.length <= layout.height) fitRows(session);
  // Rows that all fit and can be named are framed already.
  else if (view.rowHeight !== null || layout.rowHeight < LOWEST_NAMED_ROW) session.changeView({ rowHeight });
  placeRow(session, (first + last) >> 1, (last - first) % 2 === 0 ? 0.5 : 1, layout.pinnedHeight + room / 2);
}

export function reveal(session: Session, { range, location, ranks }: Parameters<Session['reveal']>[0]): void {
  if (range) {
    const margin = Math.max(1, (range.to - range.from) * 0.15);
    showRange(session, { from: range.from - margin, to: range.to + margin });
  }
  if (ranks?.length) frameRanks(session, ranks);
  if (location !== undefined) revealLocation(session, location);
}

import { both, type Side, sides } from '../../../shared/analysis/compare/names';
import { pairRanks } from '../../../shared/analysis/compare/pairing';
import type { Extent } from '../../../shared/index/manifest';
import type { Rank, Ticks, TimeRange } from '../../../shared/trace/definitions';
import type { View } from '../../../shared/view/view';
import { shownExtent } from '../../store/navigation';
import type { SessionState } from '../../store/session';
import { traceFacts } from '../../ui/use-trace';
import { offsetOf, type Pair } from './comparison';

export const otherSide = (side: Side) => (1 - side) as Side;

/** The other run's time at the same place on the screen. */
function timeAcross(pair: Pair, side: Side, time: Ticks): Ticks {
  const seconds = traceFacts(pair.sessions[side]).secondsAt(time) + (side === 0 ? 1 : -1) * offsetOf(pair);
  return traceFacts(pair.sessions[otherSide(side)]).ticksAt(seconds);
}

export function rangeAcross(pair: Pair, side: Side, { from, to }: TimeRange): TimeRange {
  return { from: timeAcross(pair, side, from), to: timeAcross(pair, side, to) };
}

export const spanning = (a: TimeRange, b: TimeRange) => ({ from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) });

function extentsTogether(pair: Pair, side: Side, part: keyof Extent): TimeRange {
  const extents = both((run) => shownExtent(pair.sessions[run].store.getState()) as Extent);
  return spanning(extents[side][part], rangeAcross(pair, otherSide(side), extents[otherSide(side)][part]));
}

/** What means the same in any trace. Counters, communicators and threads are numbered by each trace. */
const sharedKeys = ['rowHeight', 'topRow', 'order', 'overlays', 'hiddenFunctions', 'search'] as const;

function sharedChange(view: View, before: View | null, twinOfRank: Map<Rank, Rank>): Partial<View> {
  const changed = (key: keyof View) => view[key] !== before?.[key];
  const existing = (list: Rank[]) => list.flatMap((rank) => twinOfRank.get(rank) ?? []);
  const { order } = view;
  return {
    ...Object.fromEntries(sharedKeys.filter(changed).map((key) => [key, view[key]])),
    ...(changed('order') && order.by === 'list' && { order: { ...order, ranks: existing(order.ranks) } }),
    ...(changed('ranks') && { ranks: view.ranks && existing(view.ranks) }),
    ...(changed('pinned') && { pinned: existing(view.pinned) }),
    ...(changed('colourBy') && view.colourBy.by !== 'counter' && { colourBy: view.colourBy }),
  };
}

/** Gives two indexed runs one zoom, cursor and set of rows. Returns a function that parts them. */
export function linkViews(pair: Pair): () => void {
  const { sessions } = pair;
  const ranks = pairRanks(both((side) => traceFacts(sessions[side]).definitions));
  const twinOfRank = both((side) => new Map(ranks.map((two) => [two[side], two[1 - side]])));
  let isFollowing = false;

  function follow(side: Side, now: SessionState, before: SessionState | null): void {
    if (isFollowing) return;
    const { store } = sessions[otherSide(side)];
    const { view } = store.getState();
    const change = sharedChange(now.view, before?.view ?? null, twinOfRank[side]);
    if (now.view.range !== before?.view.range) change.range = rangeAcross(pair, side, now.view.range);
    const state: Partial<SessionState> = {
      ...(Object.keys(change).length > 0 && { view: { ...view, ...change } }),
      ...(now.search !== before?.search && { search: now.search }),
      ...(now.cursor !== before?.cursor && { cursor: now.cursor === null ? null : timeAcross(pair, side, now.cursor) }),
    };
    if (Object.keys(state).length === 0) return;
    isFollowing = true;
    try {
      store.setState(state);
    } finally {
      isFollowing = false;
    }
  }

  /** A stays where it is. For as long as it shows its whole main phase untouched, it makes room for B's too. */
  function realign(): void {
    for (const side of sides) sessions[side].store.setState({ reach: extentsTogether(pair, side, 'whole') });
    const state = sessions[0].store.getState();
    const { main } = shownExtent(state) as Extent;
    const { range } = state.view;
    const showsMain = Math.min(range.to, main.to) - Math.max(range.from, main.from) > 0.95 * (main.to - main.from);
    const isUntouched = sessions.every(({ store }) => store.getState().history.back.length === 0);
    const fits = showsMain && isUntouched && pair.store.getState().offset === null;
    sessions[0].changeView({ range: fits ? extentsTogether(pair, 0, 'main') : { ...range } });
  }

  const stops = [
    pair.store.subscribe(
      (now, before) => (now.offset ?? now.startOffset) !== (before.offset ?? before.startOffset) && realign(),
    ),
    ...both((side) =>
      sessions[side].store.subscribe((now, before) =>
        now.correctedExtent === before.correctedExtent ? follow(side, now, before) : realign(),
      ),
    ),
  ];
  realign();
  follow(0, sessions[0].store.getState(), null);
  return () => {
    for (const stop of stops) stop();
  };
}

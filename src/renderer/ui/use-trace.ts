import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Extent } from '../../shared/index/manifest';
import type { Definitions, LocationIndex, Rank, RankNumber, Ticks } from '../../shared/trace/definitions';
import { rankNumber } from '../../shared/trace/rank-numbers';
import type { Scope } from '../../shared/trace/scope';
import type { Session } from '../store/session';
import { onSettled } from '../store/settling';

export interface TraceFacts {
  definitions: Definitions;
  extent: Extent;
  /** The length of a duration. */
  seconds(ticks: Ticks): number;
  /** A moment as users see it: seconds from the trace's start. */
  secondsAt(time: Ticks): number;
  ticksAt(seconds: number): Ticks;
  /** What users read for a rank. */
  rankNumber(rank: Rank): RankNumber;
  /** "Rank 5", or "Rank 5 · OMP thread 1". */
  locationName(location: LocationIndex): string;
}

/** For a trace that is indexed, as that of a panel or a trace command is. */
export function traceFacts(session: Session): TraceFacts {
  const { definitions, extent } = session.store.getState();
  if (!definitions || !extent) throw new Error('The trace is not indexed yet.');
  const { ticksPerSecond, locations, processes } = definitions;
  return {
    definitions,
    extent,
    seconds: (ticks) => ticks / ticksPerSecond,
    secondsAt: (time) => (time - extent.whole.from) / ticksPerSecond,
    ticksAt: (seconds) => extent.whole.from + seconds * ticksPerSecond,
    rankNumber: (rank) => rankNumber(definitions, rank),
    locationName(location) {
      const { rank, name } = locations[location];
      const owner = `Rank ${rankNumber(definitions, rank)}`;
      return processes[rank].locationCount > 1 ? `${owner} · ${name}` : owner;
    },
  };
}

export function useTrace(session: Session): TraceFacts {
  return useMemo(() => traceFacts(session), [session]);
}

const SETTLE_MILLISECONDS = 80;

/** The visible range, once zooming and panning pause, and the rank filter. */
export function useScope(session: Session): Required<Scope> {
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const [range, setRange] = useState(session.store.getState().view.range);

  useEffect(() => {
    const settle = () => setRange(session.store.getState().view.range);
    return onSettled([session], ({ view }) => [view.range], SETTLE_MILLISECONDS, settle);
  }, [session]);

  const [from, to] = [Math.floor(range.from), Math.ceil(range.to)];
  return useMemo(() => ({ range: { from, to }, ranks }), [from, to, ranks]);
}

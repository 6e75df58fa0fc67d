import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Rank } from '../../../shared/trace/definitions';
import type { Session } from '../../store/session';

/** Those that have a row: a pinned rank is shown whatever the filter says. Null is all. */
export function useSearchedRanks(session: Session): Rank[] | null {
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const pinned = useStore(session.store, (state) => state.view.pinned);
  return useMemo(() => ranks && [...new Set([...ranks, ...pinned])].sort((a, b) => a - b), [ranks, pinned]);
}

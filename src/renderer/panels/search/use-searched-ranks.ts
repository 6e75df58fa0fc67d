import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Rank } from '../../../shared/trace/definitions';
import { shownRanks } from '../../../shared/view/shown-ranks';
import type { Session } from '../../store/session';

export function useSearchedRanks(session: Session): Rank[] | null {
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const pinned = useStore(session.store, (state) => state.view.pinned);
  return useMemo(() => shownRanks({ ranks, pinned }), [ranks, pinned]);
}

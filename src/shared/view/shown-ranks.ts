import type { Rank } from '../trace/definitions';
import type { View } from './view';

/** Those that have a row: a pinned rank is shown whatever the filter says. Null is all. */
export function shownRanks({ ranks, pinned }: Pick<View, 'ranks' | 'pinned'>): Rank[] | null {
  return ranks && [...new Set([...ranks, ...pinned])].sort((a, b) => a - b);
}

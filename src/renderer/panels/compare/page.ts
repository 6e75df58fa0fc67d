import type { ReactNode } from 'react';
import type { Comparison } from '../../../shared/query/compare/compare-runs';
import type { Pair } from './comparison';

export interface PageProps {
  pair: Pair;
  comparison: Comparison;
  /** The choice of page. It leads the page's bar, since a panel below the timeline has no height for two. */
  choice: ReactNode;
}

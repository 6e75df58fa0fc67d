import type { ReactNode } from 'react';
import type { Both } from '../../../shared/analysis/compare/names';
import type { Comparison } from '../../../shared/query/compare/compare-runs';
import { changeOf, formatChange } from '../../../shared/query/compare/wording';
import type { Column } from '../../ui/data-table';
import type { Pair } from './comparison';

export interface PageProps {
  pair: Pair;
  comparison: Comparison;
  /** The choice of page. It leads the page's bar, since a panel below the timeline has no height for two. */
  choice: ReactNode;
}

export const colourOfChange = (change: number) => (change > 0 ? 'var(--series-4)' : 'var(--series-1)');

/** One column for each run. */
export function bothColumns<Row>(
  title: string,
  unit: Column<Row>['unit'],
  of: (row: Row) => Both<number | null> | null,
): Column<Row>[] {
  return [0, 1].map((side) => ({ title: `${title} ${'AB'[side]}`, unit, value: (row) => of(row)?.[side] ?? null }));
}

export function changeColumn<Row>(of: (row: Row) => Both<number>, hint = 'B less A'): Column<Row> {
  return {
    title: 'Change',
    unit: 'seconds',
    bar: true,
    hint,
    value: (row) => changeOf(of(row)),
    render: (row) => <span>{formatChange(changeOf(of(row)))}</span>,
    colour: (row) => colourOfChange(changeOf(of(row))),
  };
}

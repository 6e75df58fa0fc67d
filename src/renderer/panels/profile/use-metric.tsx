import type { ReactNode } from 'react';
import { z } from 'zod';
import { NONE } from '../../../shared/trace/definitions';
import type { Session } from '../../store/session';
import { Select } from '../../ui/controls';
import type { Column } from '../../ui/data-table';
import { useTrace } from '../../ui/use-trace';
import { keptState } from '../../workspace/kept-state';
import { formatAmount } from './counter-units';

/** One for all panels of a profile. */
const choice = keptState('profile.metric', z.object({ metric: z.int() }), { metric: NONE });

export interface Metric {
  /** One of a profile's counters. Time if missing. */
  metric?: number;
  unit: string;
}

/** Time, or for a profile any of its metrics, and the control that chooses. */
export function useMetric(session: Session): [Metric, ReactNode] {
  const { isProfile, counters } = useTrace(session).definitions;
  const { metric } = choice.useValue(session);
  const control = isProfile && (
    <Select<number>
      label="Metric"
      value={metric}
      options={[[NONE, 'time'], ...counters.map(({ name }, counter) => [counter, name] as const)]}
      onChange={(chosen) => choice.change(session, { metric: chosen })}
    />
  );
  return [metric === NONE ? { unit: 's' } : { metric, unit: counters[metric].unit }, control];
}

export function metricColumn<Row>(unit: string, title: string, value: (row: Row) => number | null): Column<Row> {
  if (unit === 's') return { title, value, unit: 'seconds' };
  const text = (row: Row) => formatAmount(value(row) ?? 0, unit);
  return { title, value, unit: unit === 'bytes' ? 'bytes' : 'number', text };
}

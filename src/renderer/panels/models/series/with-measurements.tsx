import type { ReactNode } from 'react';
import { openPanel } from '../../../store/app-store';
import { Button } from '../../../ui/controls';
import { Answered, Empty, Loading } from '../../../ui/empty';
import { type SeriesMeasurements, useMeasurements } from './use-series';

export function NeedsRuns({ children }: { children: ReactNode }) {
  return <Empty action={<Button onClick={() => openPanel('series')}>Edit the series</Button>}>{children}</Empty>;
}

export function WithMeasurements({ children }: { children(series: SeriesMeasurements): ReactNode }) {
  const answer = useMeasurements();
  if (answer.error) return <NeedsRuns>{answer.error}</NeedsRuns>;
  if (answer.data?.measurements.runs.length) return <Answered answer={answer}>{children}</Answered>;
  if (answer.loading) return <Loading>Reading the runs…</Loading>;
  return <NeedsRuns>{answer.data?.warnings[0] ?? 'This needs a series of runs, or a file of measurements.'}</NeedsRuns>;
}

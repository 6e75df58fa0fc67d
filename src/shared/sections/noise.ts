import { recordingAdvice } from '../models/counters/processors';
import type { MetricNoise } from '../models/noise';
import { type Report, table, text } from '../report/report';
import type { Column, Table } from '../report/table';
import { functionColumn } from './columns';

export const colourOfNoise = (resilient: boolean) => `var(--series-${resilient ? 3 : 2})`;

const columns: Column<MetricNoise>[] = [
  { title: 'Metric', value: ({ metric }) => metric, colour: ({ resilient }) => colourOfNoise(resilient) },
  {
    title: 'Median',
    value: ({ median }) => median,
    unit: 'share',
    hint: 'Half of the values deviate less than this from the mean of their repetitions',
  },
  {
    title: '95% below',
    value: ({ percentile95 }) => percentile95,
    unit: 'share',
    hint: '95% of the values deviate less than this. A metric resists noise if this is below 1%',
  },
  { title: 'Largest', value: ({ largest }) => largest, unit: 'share' },
  { title: 'Resists noise', value: ({ resilient }) => (resilient ? 'yes' : 'no'), width: 104 },
  functionColumn(({ noisiest }) => noisiest ?? 'none', 'Noisiest function'),
];

export function noiseTable(rows: readonly MetricNoise[]): Table<MetricNoise> {
  return { label: 'Noise', rows, columns, empty: 'The runs have no metrics.' };
}

/** What `noise` prints. */
export function noiseReport(metrics: MetricNoise[], hasCounters: boolean): Report {
  return [
    { title: 'How far the repetitions of a run deviate from their mean', blocks: [table(noiseTable(metrics))] },
    { blocks: [!hasCounters && text(recordingAdvice.noise, 'advice')] },
  ];
}

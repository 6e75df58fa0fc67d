import { explainMetric, metricNames, type WaitMetric, waitMetrics } from '../analysis/waits/metrics';
import type { WaitTotals } from '../analysis/waits/totals-layer';
import { folded, notAvailable, type Section, table, text } from '../report/report';
import { type Column, secondsColumn } from '../report/table';

interface MetricRow {
  label: string;
  /** What it means. */
  note: string;
  seconds: number | null;
  depth?: number;
}

export const waitMetricColumn: Column<MetricRow> = {
  title: 'Metric',
  value: ({ label }) => label,
  depth: ({ depth = 0 }) => depth,
};

export const waitTimeColumn: Column<{ seconds: number | null }> = {
  ...secondsColumn('Time', 'seconds'),
  bar: true,
  width: 84,
};

function depthOf(metric: WaitMetric): number {
  const { partOf } = waitMetrics[metric];
  return partOf ? 1 + depthOf(partOf) : 0;
}

const distinctReasons = (byMetric: object) => [...new Set(Object.values(byMetric))].join(' ');

export function waitsSection(waits: Record<WaitMetric, number | null>, support: Omit<WaitTotals, 'seconds'>): Section {
  const title = 'Waiting';
  const [unavailable, incomplete] = [support.unavailable, support.incomplete].map(distinctReasons);
  if (metricNames.every((metric) => waits[metric] === null)) return { title, blocks: [notAvailable(unavailable)] };
  const rows = metricNames
    .filter((metric) => waits[metric])
    .map((metric): MetricRow => {
      const note = explainMetric(metric, waits[metric] ?? 0, support.inferred[metric]);
      return { label: waitMetrics[metric].label, note, seconds: waits[metric], depth: depthOf(metric) };
    });
  const inferred = metricNames
    .flatMap((metric) => (support.inferred[metric] ? waitMetrics[metric].label : []))
    .join(', ');
  const meaning: Column<MetricRow> = { title: 'Meaning', value: ({ note }) => note, isProse: true };
  const columns = [waitMetricColumn, waitTimeColumn, meaning];
  return {
    title,
    blocks: [
      rows.length > 0 &&
        text(
          'These times cover the whole trace. They are summed over ranks and threads, so they are not lost runtime.',
        ),
      table({ label: 'Wait metrics', rows, columns, empty: 'No waiting was found.' }),
      text(
        inferred && `The trace does not always record who was waited for, so idlewave inferred it for ${inferred}.`,
        'muted',
      ),
      text(incomplete && `Some of the times may be too low. ${incomplete}`, 'warning'),
      folded('Why other kinds of waiting are not available', [text(unavailable, 'muted')]),
    ],
  };
}

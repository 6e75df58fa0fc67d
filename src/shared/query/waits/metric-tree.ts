import {
  explainMetric,
  type MetricGroup,
  metricGroups,
  metricNames,
  type WaitMetric,
  waitMetrics,
} from '../../analysis/waits/metrics';
import type { WaitTotals } from '../../analysis/waits/totals-layer';
import { Pattern, waitPatterns } from '../../analysis/waits/waits';
import { sumOf } from '../../base/lists';

/** A metric, a group of waits, all waiting, the time that is lost without a wait, or all time. */
export type MetricKey = WaitMetric | MetricGroup | 'waiting' | 'otherLoss' | 'time';

export interface MetricNode {
  key: MetricKey;
  label: string;
  /** What it means, or why it is not available. */
  note: string;
  seconds: number | null;
  children: MetricNode[];
}

const otherLosses = metricNames.filter((name) => !(name in Pattern) && !waitMetrics[name].partOf);

/** The metrics that add up to a key. */
export function metricsOf(key: Exclude<MetricKey, 'time'>): readonly WaitMetric[] {
  if (key === 'waiting') return waitPatterns;
  if (key === 'otherLoss') return otherLosses;
  return key in waitMetrics ? [key as WaitMetric] : waitPatterns.filter((name) => waitMetrics[name].group === key);
}

const largestFirst = (nodes: MetricNode[]) => nodes.sort((a, b) => (b.seconds ?? -1) - (a.seconds ?? -1));

/** What the trace cannot give comes last, without its parts. */
export function metricTree(
  seconds: (metric: WaitMetric) => number,
  time: number,
  { unavailable, incomplete, inferred, seconds: ofRun }: WaitTotals,
): MetricNode[] {
  const node = (
    key: Exclude<MetricKey, 'time'>,
    label: string,
    explanation: string,
    children: MetricNode[],
  ): MetricNode => {
    const given = metricsOf(key).filter((name) => !unavailable[name]);
    if (given.length === 0)
      return { key, label, note: unavailable[metricsOf(key)[0]] ?? '', seconds: null, children: [] };
    const doubt = given.map((name) => incomplete[name]).find(Boolean);
    const note = doubt ? `${explanation} It may be too low. ${doubt}` : explanation;
    return {
      key,
      label,
      note,
      seconds: sumOf(given, (name) => seconds(name)),
      children: largestFirst(children),
    };
  };
  const metric = (name: WaitMetric): MetricNode =>
    node(
      name,
      waitMetrics[name].label,
      explainMetric(name, ofRun[name] ?? 0, inferred[name]),
      metricNames.filter((part) => waitMetrics[part].partOf === name).map(metric),
    );
  const groups = metricGroups.map((group) =>
    node(group, group, 'The sum of the metrics below it.', metricsOf(group).map(metric)),
  );
  const allTime = 'All time of all threads and streams, also that outside traced calls.';
  const waiting =
    'Time in which a thread could only wait for another. It is summed over threads, so it is not lost runtime.';
  const otherLoss = 'Time that threads lost without waiting for another thread. It is not part of All waiting.';
  return [
    { key: 'time', label: 'Time', note: allTime, seconds: time, children: [] },
    node('waiting', 'All waiting', waiting, groups),
    node('otherLoss', 'Other lost time', otherLoss, otherLosses.map(metric)),
  ];
}

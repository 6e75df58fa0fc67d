import type { Efficiency } from '../analysis/efficiency/efficiency';
import { type EfficiencyRow, efficiencyTree } from '../analysis/efficiency/efficiency-tree';
import { notAvailable, type Section, table, text } from '../report/report';
import type { Column, Table, Tone } from '../report/table';
import { formatCount, formatSeconds } from '../text/format';

/** POP calls an efficiency good from the first, and poor below the second. */
const [GOOD, POOR] = [0.8, 0.6];

export const toneOfEfficiency = (share: number): Tone =>
  share >= GOOD ? 'good' : share >= POOR ? 'warning' : 'danger';

export const metricColumn: Column<{ label: string; depth: number }> = {
  title: 'Metric',
  value: ({ label }) => label,
  depth: ({ depth }) => depth,
  width: 200,
};

const columns: Column<EfficiencyRow>[] = [
  metricColumn,
  {
    title: 'Value',
    value: ({ value }) => value,
    unit: 'share',
    bar: true,
    fullBar: 1,
    colour: ({ value }) => `var(--series-${toneOfEfficiency(value ?? 1) === 'good' ? 1 : 2})`,
  },
  { title: 'Meaning', value: ({ meaning }) => meaning },
];

export function efficiencyTable(efficiency: Efficiency): Table<EfficiencyRow> {
  return { label: 'Efficiency', rows: efficiencyTree(efficiency), columns, empty: '' };
}

/** `from` is in seconds from the start of the trace. */
export function describeEfficiencyScope({ seconds, threads, hybrid }: Efficiency, from: number): string {
  const span = `From ${formatSeconds(from)} to ${formatSeconds(from + seconds)}`;
  return `${span}, on ${formatCount(threads, hybrid ? 'thread' : 'rank')}.`;
}

/** The range of `efficiency` is in seconds. */
export function efficiencySection(efficiency: Efficiency): Section {
  const startup = efficiency.range.from > 0 ? ' That leaves out start-up and shut-down.' : '';
  const rule = 'Each value is the product of the values indented below it, and 100% is best.';
  const blocks = efficiency.unavailable
    ? [notAvailable(efficiency.unavailable)]
    : [
        text(`${describeEfficiencyScope(efficiency, efficiency.range.from)}${startup} ${rule}`),
        table(efficiencyTable(efficiency)),
      ];
  return { title: 'Efficiency', blocks };
}

import { efficiencyTree } from '../../analysis/efficiency/efficiency-tree';
import { maxBy } from '../../base/lists';
import { formatShare } from '../../text/format';
import type { RunTotals } from './series';

export type Scaling = 'strong' | 'weak';

/** Shares of the reference run's, so they may pass 1. */
export interface Scalability {
  global: number | null;
  computation: number | null;
  instructions: number | null;
  ipc: number | null;
  frequency: number | null;
}

export interface PopColumn<Run> {
  run: Run;
  scalability: Scalability;
  speedup: number | null;
  ipc: number | null;
  /** In hertz. */
  frequency: number | null;
}

export interface PopRow {
  label: string;
  depth: number;
  unit: 'share' | 'number' | 'seconds';
  values: (number | null)[];
}

/** Work that grows faster than this power of the number of threads is taken for weak scaling. */
const WEAK_GROWTH = 0.75;

const ratio = (a: number | null, b: number | null) => (a && b ? a / b : null);
const product = (a: number | null, b: number | null) => (a && b ? a * b : null);
const usefulOf = ({ efficiency: { useful, threads } }: RunTotals) => useful && useful.mean * threads;

function guessScaling(first: RunTotals, last: RunTotals): Scaling {
  const growth = ratio(last.instructions, first.instructions) ?? ratio(usefulOf(last), usefulOf(first)) ?? 1;
  const size = last.efficiency.threads / first.efficiency.threads;
  return size > 1 && growth > size ** WEAK_GROWTH ? 'weak' : 'strong';
}

/** The runs by their number of threads, each set against the first. */
export function popTable<Run extends { totals: RunTotals }>(given: Run[], chosen?: Scaling) {
  const runs = [...given].sort((a, b) => a.totals.efficiency.threads - b.totals.efficiency.threads);
  const reference = runs[0].totals;
  const scaling = chosen ?? guessScaling(reference, runs[runs.length - 1].totals);
  const ipcOf = (totals: RunTotals) => ratio(totals.instructions, totals.cycles);
  const frequencyOf = (totals: RunTotals) => ratio(totals.cycles, usefulOf(totals));
  const columns = runs.map((run): PopColumn<Run> => {
    const { totals } = run;
    const { threads, seconds, parallel } = totals.efficiency;
    const load = scaling === 'weak' ? threads / reference.efficiency.threads : 1;
    const computation = product(load, ratio(usefulOf(reference), usefulOf(totals)));
    return {
      run,
      scalability: {
        global: product(parallel, computation),
        computation,
        instructions: product(load, ratio(reference.instructions, totals.instructions)),
        ipc: ratio(ipcOf(totals), ipcOf(reference)),
        frequency: ratio(frequencyOf(totals), frequencyOf(reference)),
      },
      speedup: product(load, ratio(reference.efficiency.seconds, seconds)),
      ipc: ipcOf(totals),
      frequency: frequencyOf(totals),
    };
  });
  return { scaling, columns };
}

/** Each share is the product of those one level below it. */
export function popRows(columns: PopColumn<{ totals: RunTotals }>[]): PopRow[] {
  const row = (
    depth: number,
    label: string,
    pick: (column: (typeof columns)[number]) => number | null,
    unit: PopRow['unit'] = 'share',
  ): PopRow => ({ depth, label, unit, values: columns.map(pick) });
  const trees = columns.map(({ run }) => efficiencyTree(run.totals.efficiency));
  const parallel = maxBy(trees, (tree) => tree.length).map(
    ({ label, depth }, index): PopRow => ({
      label,
      depth: depth + 1,
      unit: 'share',
      values: trees.map((tree) => tree[index]?.value ?? null),
    }),
  );
  return [
    row(0, 'Global efficiency', ({ scalability }) => scalability.global),
    ...parallel,
    row(1, 'Computation scalability', ({ scalability }) => scalability.computation),
    row(2, 'Instruction scalability', ({ scalability }) => scalability.instructions),
    row(2, 'IPC scalability', ({ scalability }) => scalability.ipc),
    row(2, 'Frequency scalability', ({ scalability }) => scalability.frequency),
    row(0, 'Runtime', ({ run }) => run.totals.efficiency.seconds, 'seconds'),
    row(0, 'Speedup', ({ speedup }) => speedup, 'number'),
    row(0, 'Instructions per cycle', ({ ipc }) => ipc, 'number'),
    row(0, 'Frequency (GHz)', ({ frequency }) => ratio(frequency, 1e9), 'number'),
  ];
}

/** What the last run loses most to: the lowest of the factors that are not split any further. */
export function popVerdict(rows: PopRow[], name: string): string | null {
  const shares = rows.flatMap(({ label, depth, unit, values }) => {
    const value = values[values.length - 1];
    return unit === 'share' && value !== null ? { label, depth, value } : [];
  });
  const [global] = shares;
  if (global?.depth !== 0) return null;
  const lowest = shares
    .filter(({ depth }, index) => !(shares[index + 1]?.depth > depth))
    .reduce((a, b) => (b.value < a.value ? b : a));
  return `Global efficiency is ${formatShare(global.value)} in ${name}. Its lowest factor is “${lowest.label}”, at ${formatShare(lowest.value)}.`;
}

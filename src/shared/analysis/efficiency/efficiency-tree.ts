import type { Efficiency } from './efficiency';

export interface EfficiencyRow {
  label: string;
  depth: number;
  value: number | null;
  /** What it measures, or why it is null. */
  meaning: string;
}

/** The metrics as the window and the command line list them. Each is the product of those one level below it. */
export function efficiencyTree(efficiency: Efficiency): EfficiencyRow[] {
  const row = (depth: number, label: string, value: number | null, meaning: string, missing = 'No useful time') => ({
    label,
    depth,
    value,
    meaning: value === null ? missing : meaning,
  });
  const { parallel, loadBalance, communication, serialisation, transfer, hybrid } = efficiency;
  const unit = hybrid ? 'thread' : 'rank';
  const replay = efficiency.noReplay ?? 'Needs a replay on an ideal network';
  const overall = [
    row(0, 'Parallel efficiency', parallel, 'The share of time spent computing'),
    row(1, 'Load balance', loadBalance, `Mean computing time against that of the busiest ${unit}`),
    row(1, 'Communication', communication, `The share of time that the busiest ${unit} computes`),
    row(2, 'Serialisation', serialisation, 'What dependencies leave on an ideal network', replay),
    row(2, 'Transfer', transfer, 'The runtime on an ideal network against the real one', replay),
  ];
  if (!hybrid) return overall;
  const noRegions = 'No OpenMP parallel regions';
  return [
    ...overall,
    row(0, 'Hybrid efficiency', parallel, 'The same, split between processes and threads'),
    row(1, 'Processes', hybrid.process.parallel, 'The share of time that main threads spend outside MPI'),
    row(2, 'Process load balance', hybrid.process.loadBalance, 'Mean time outside MPI against the longest'),
    row(2, 'Process communication', hybrid.process.communication, 'The longest share of time outside MPI'),
    row(1, 'Threads', hybrid.thread, 'The share of the time outside MPI that threads compute'),
    row(2, 'Parallel regions', hybrid.region, 'What imbalance and overhead inside regions leave', noRegions),
    row(2, 'Serial parts', hybrid.serial, 'What code that runs on one thread leaves', noRegions),
  ];
}

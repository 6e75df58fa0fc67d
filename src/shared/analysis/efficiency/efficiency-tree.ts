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
    row(1, 'Load balance', loadBalance, `The mean computing time, divided by that of the busiest ${unit}`),
    row(1, 'Communication', communication, `The share of time that the busiest ${unit} computes`),
    row(
      2,
      'Serialisation',
      serialisation,
      `The share of time that the busiest ${unit} would compute if messages took no time`,
      replay,
    ),
    row(2, 'Transfer', transfer, 'The runtime if messages took no time, divided by the real runtime', replay),
  ];
  if (!hybrid) return overall;
  const noRegions = 'No OpenMP parallel regions';
  return [
    ...overall,
    row(
      0,
      'Hybrid efficiency',
      parallel,
      'Parallel efficiency again, split into a part for processes and one for threads',
    ),
    row(1, 'Processes', hybrid.process.parallel, 'The share of time that main threads spend outside MPI'),
    row(2, 'Process load balance', hybrid.process.loadBalance, 'The mean time outside MPI, divided by the longest'),
    row(
      2,
      'Process communication',
      hybrid.process.communication,
      'The share of time that the busiest process spends outside MPI',
    ),
    row(1, 'Threads', hybrid.thread, 'The share of the time outside MPI that threads compute'),
    row(
      2,
      'Parallel regions',
      hybrid.region,
      'The share that is not lost to imbalance and overhead in parallel regions',
      noRegions,
    ),
    row(2, 'Serial parts', hybrid.serial, 'The share that is not lost to code that runs on only one thread', noRegions),
  ];
}

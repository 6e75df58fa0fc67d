import { median } from '../../base/statistics';
import type { PathIndex } from '../../trace/call-tree';
import { heaviest } from '../evidence/named-code';
import type { Proposal } from '../experiments/proposal';
import { type DeviceRun, markedIn } from './device-run';

/** The outermost call of the loader that holds the heaviest of these weights. */
export function inputPathOf({ context, isInput }: DeviceRun, weights: Float64Array): PathIndex {
  const { parent } = context.input.trace.callTree;
  let path = heaviest(weights.map((weight, own) => weight * isInput[own]));
  while (isInput[parent[path]]) path = parent[path];
  return path;
}

/** Loading input, on all ranks. If some ranks are slower at it, that is the first thing to fix. */
export function inputProposals(run: DeviceRun, work: Float64Array, someAreSlow: boolean): Proposal[] {
  const { context, devices, mean } = run;
  const { regions } = context.input.trace.definitions;
  const totals = run.hosts.map(({ input }) => input.total).sort((one, other) => one - other);
  const loading = someAreSlow ? totals[(totals.length - 1) >> 1] : median(totals);
  if (!run.isNotable(loading) || !work.some((ticks, path) => ticks > 0 && run.isInput[path])) return [];
  const path = inputPathOf(run, work);
  const hasWorkers = regions.some(({ name }) => name.includes('_MultiProcessingDataLoaderIter'));
  const who = run.ranks.length > 1 ? 'A typical rank' : 'The host';
  const idle = mean.idleReasons.input;
  return [
    {
      kind: 'input',
      title: devices.length > 0 ? 'The GPU waits for input' : 'Loading input holds up every step',
      message: `${who} spends ${run.ofRun(loading)} in ${context.name(context.input.trace.callTree.region[path])}.${idle > 0 && !someAreSlow ? ` ${run.theDevice} is idle for ${context.time(idle)} of that between its kernels.` : ''}`,
      advice: hasWorkers
        ? "The loader's workers do not keep up. Use more of them, make each sample cheaper to prepare, or read from faster storage."
        : 'Load in worker processes, so that loading overlaps the step. For a DataLoader, set num_workers and pin_memory.',
      subject: context.subjectAt(path),
      evidence: run.worstStep(({ idleReasons }) => idleReasons.input),
      fix: {
        change: 'If loading took no time',
        scenario: { scale: [{ region: { paths: markedIn(run.isInput) }, factor: 0, on: 'host' }] },
        estimate: devices.length > 0 ? Math.min(idle, loading) : loading,
        isUpperBound: true,
      },
      isLastResort: someAreSlow,
    },
  ];
}

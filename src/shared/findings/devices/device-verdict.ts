import { lengthOfSplit, sumOfSplits } from '../../analysis/device-time/time-split';
import { onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { markPaths } from '../../analysis/matching/call-roles';
import { sumOf } from '../../base/lists';
import { formatRoughShare, listOf } from '../../text/format';
import type { Context } from '../context';
import type { Lab } from '../experiments/lab';
import type { Fix } from '../experiments/proposal';
import type { Observation } from '../finding';
import { markedIn } from './device-run';

/** Devices that compute for this share of their time are bound by their kernels. */
const LEAST_COMPUTE_SHARE = 0.6;
/** That is no longer true of the run if fixing its faults would gain more than this share of it. */
const MOST_OTHER_GAIN = 0.4;
/** Faults that together gain less than this share matter less than the kernels do. */
const MINOR_GAIN = 0.1;
/** A run that gains less than this share of what its longest kernel is shortened by waits for something else. */
const LEAST_PASSED_ON = 1 / 3;
const KERNELS_NAMED = 3;

function computeShareOf({ input }: Context): number {
  const sum = sumOfSplits(input.deviceTime.devices);
  return sum.compute / (lengthOfSplit(sum) || 1);
}

/** Says that kernels bound the run, if they do. `otherGain` is the ticks that all other findings gain together. */
export function boundByKernels(
  lab: Lab,
  otherGain: number,
): { observation: Observation; fix: Fix; gain: number; leads: boolean } | null {
  const { context } = lab;
  const { trace, deviceTime } = context.input;
  const { devices, kernelTime } = deviceTime;
  const { regions, ticksPerSecond } = trace.definitions;
  const computing = kernelTime.kernels.filter(({ region }) => regions[region].role === 'kernel');
  const share = computeShareOf(context);
  if (computing.length === 0 || share < LEAST_COMPUTE_SHARE || otherGain > MOST_OTHER_GAIN * context.runtime)
    return null;
  const [top] = computing;
  const total = sumOf(computing, ({ seconds }) => seconds);
  const named = computing
    .slice(0, KERNELS_NAMED)
    .map(({ region, seconds }) => `${context.name(region)} (${formatRoughShare(seconds / total)})`);
  const [operator] = kernelTime.operators;
  const launcher =
    operator && operator.seconds > kernelTime.secondsWithoutOperator && operator.seconds <= total
      ? ` More kernel time is launched by ${context.name(operator.region)} than by any other code.`
      : '';
  const paths = markedIn(markPaths(trace, (region) => region === regions[top.region]));
  const estimate = (top.seconds * ticksPerSecond) / 2 / devices.length;
  const scenario = { scale: [{ region: { paths }, factor: 0.5 }] };
  const fix = { change: `If ${context.name(top.region)} were twice as fast`, scenario, estimate };
  const gain = lab.gainOf([fix]);
  if (gain < LEAST_PASSED_ON * estimate) return null;
  return {
    observation: {
      kind: 'kernels',
      title: 'The run is bound by its kernels',
      message: `The ${devices.length > 1 ? 'GPUs compute' : 'GPU computes'} for ${formatRoughShare(share)} of the time between the first kernel and the last. The longest ${named.length > 1 ? 'kernels are' : 'kernel is'} ${listOf(named)}.${launcher}`,
      advice:
        'Make these kernels faster, for instance with a lower precision or by fusing them. A profiler for single kernels shows what limits each.',
      subject: context.subjectAt(paths[0]),
      evidence: { panel: 'kernels' },
    },
    fix,
    gain,
    leads: otherGain < MINOR_GAIN * context.runtime,
  };
}

/** What to say of a run without MPI or OpenMP in which nothing was found; null for other runs. */
export function deviceVerdict(context: Context, doubt: string | null, hottest: string): Observation | null {
  const { trace, deviceTime } = context.input;
  if (!onlyDrivesDevices(trace)) return null;
  const nothing = doubt
    ? `${doubt} So it cannot show what holds the run up.`
    : 'No single fix was found that would change much.';
  if (deviceTime.devices.length > 0)
    return {
      kind: 'inefficiency',
      title: `The GPU computes for ${formatRoughShare(computeShareOf(context))} of its time`,
      message: nothing,
      evidence: { panel: 'gpu-time' },
    };
  return {
    kind: doubt ? 'undecided' : 'serialRun',
    title: doubt ? 'The trace cannot show whether this run is healthy' : 'The run is bound by its own work',
    message: `The trace records no GPU. ${nothing}${hottest}`,
    evidence: { panel: 'functions' },
  };
}

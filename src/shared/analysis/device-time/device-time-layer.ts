import { grouped } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { type LocationIndex, NONE, type RankNumber } from '../../trace/definitions';
import { deviceOfStream } from '../../trace/devices';
import { rankNumber } from '../../trace/rank-numbers';
import { dependenciesLayer } from '../dependencies/dependencies-layer';
import { type ActivityIndex, activitiesIn } from '../devices/activities';
import { activitiesOfRank, deviceWorkLayer } from '../devices/device-work-layer';
import { handOffsLayer } from '../devices/hand-offs-layer';
import { iterationsLayer } from '../iterations/iterations-layer';
import { defineLayer, type Input } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { type Bandwidth, bandwidthsOf } from './bandwidth';
import { hostTimesOf } from './host-times';
import { IdleExplainer } from './idle-reasons';
import { KernelRollUp, type KernelTime, type KernelTimes, kernelPaths } from './kernel-time';
import { type ProfiledStep, profiledStepsOf } from './profiled-steps';
import { emptySplit, lengthOfSplit, splitTime, sumOfSplits, type TimeSplit } from './time-split';

/** What the device did for one step of the host: it may do so during the next. `from` and `seconds` are the host's. */
export interface DeviceStep extends TimeSplit {
  step: number;
  from: number;
  seconds: number;
  /** When the later of the two, host and device, was done with it. */
  to: number;
  kernels: number;
}

/** Times are seconds, and points in time count from the start of the trace. */
export interface DeviceTime extends TimeSplit {
  rank: RankNumber;
  /** Its number within the rank, and its first stream. */
  device: number;
  location: LocationIndex;
  /** From the start of its first activity to the end of its last. */
  from: number;
  seconds: number;
  kernels: number;
  topKernels: KernelTime[];
  topOperators: KernelTime[];
  steps: DeviceStep[];
}

export interface DeviceReport {
  /** In rank order. */
  devices: DeviceTime[];
  /** Of all devices together. */
  kernelTime: KernelTimes;
  bandwidths: Bandwidth[];
}

const TOP_OF_DEVICE = 5;

const needs = {
  communication: communicationLayer,
  dependencies: dependenciesLayer,
  deviceWork: deviceWorkLayer,
  handOffs: handOffsLayer,
  iterations: iterationsLayer,
};

function devicesOf(
  { trace, communication, dependencies, deviceWork, handOffs, iterations }: Input<typeof needs>,
  rollUp: KernelRollUp,
): DeviceTime[] {
  const { definitions } = trace;
  const { activities } = deviceWork;
  const { start, end, stream, path, launchThread, launchStart } = activities;
  const hostTimes = hostTimesOf(trace, communication.calls, deviceWork, handOffs);
  const stepsOf = profiledStepsOf(trace, iterations);
  const isKernel = kernelPaths(trace);
  const deviceOf = definitions.locations.map(deviceOfStream);

  const measure = (own: ActivityIndex[], explainer: IdleExplainer, steps: ProfiledStep[]) => {
    const starts = steps.map(({ from }) => from);
    // An activity without a launch was queued before the recording began, unless none has one.
    const queuedAt = own.some((activity) => launchThread[activity] !== NONE) ? launchStart : start;
    /** The last is for what belongs to no step. */
    const sums = [...steps, null].map(() => ({ split: emptySplit(), kernels: 0, end: -Infinity }));
    const sumOf = (activity: ActivityIndex) => {
      const step = firstAbove(starts, queuedAt[activity]) - 1;
      return sums[step >= 0 && queuedAt[activity] < steps[step].to ? step : steps.length];
    };
    splitTime(activities, own, explainer, (activity) => sumOf(activity).split);
    for (const activity of own) {
      const sum = sumOf(activity);
      sum.end = Math.max(sum.end, end[activity]);
      if (isKernel[path[activity]]) sum.kernels++;
    }
    const inSeconds = (some: typeof sums) => ({
      ...sumOfSplits(
        some.map(({ split }) => split),
        trace.seconds(1),
      ),
      kernels: some.reduce((total, { kernels }) => total + kernels, 0),
    });
    const whole = inSeconds(sums);
    return {
      from: trace.secondsAt(start[own[0]]),
      seconds: lengthOfSplit(whole),
      ...whole,
      steps: steps.map(({ step, from, to }, index) => ({
        step,
        from: trace.secondsAt(from),
        seconds: trace.seconds(to - from),
        to: trace.secondsAt(Math.max(to, sums[index].end)),
        ...inSeconds([sums[index]]),
      })),
    };
  };

  return definitions.processes.flatMap((_, rank) => {
    const all = activitiesIn(activitiesOfRank(deviceWork, rank));
    if (all.length === 0) return [];
    const [host, steps] = [hostTimes(rank), stepsOf(rank)];
    const byDevice = [...grouped(all, (activity) => deviceOf[stream[activity]])].sort(([one], [other]) => one - other);
    return byDevice.map(([device, own]) => {
      const { kernels, operators } = rollUp.of(own);
      return {
        rank: rankNumber(definitions, rank),
        device,
        location: own.reduce((first, activity) => Math.min(first, stream[activity]), Infinity),
        ...measure(own, new IdleExplainer(trace, activities, dependencies, host), steps),
        topKernels: kernels.slice(0, TOP_OF_DEVICE),
        topOperators: operators.slice(0, TOP_OF_DEVICE),
      };
    });
  });
}

export const deviceTimeLayer = defineLayer({
  name: 'deviceTime',
  needs,
  stored: true,
  compute(input): DeviceReport {
    const { activities } = input.deviceWork;
    const bandwidths = bandwidthsOf(input.trace, input.communication);
    if (activities.length === 0)
      return {
        devices: [],
        kernelTime: { kernels: [], operators: [], annotations: [], secondsWithoutOperator: 0 },
        bandwidths,
      };
    const rollUp = new KernelRollUp(input.trace, activities);
    return { devices: devicesOf(input, rollUp), kernelTime: rollUp.of(Array(activities.length).keys()), bandwidths };
  },
});

import { profiledStepsOf } from '../../analysis/device-time/profiled-steps';
import { sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import type { Rank } from '../../trace/definitions';
import type { DeviceRun } from './device-run';

/** The kinds of work in which a rank can be slow. */
export type Work = 'kernels' | 'input' | 'host';

/** An excess is no steady one if at most this share of the steps hold `MOST` of it. */
const FEW_STEPS = 0.25;
const MOST = 0.7;

function ticksByStep(run: DeviceRun, rank: Rank, work: Work): { step: number; ticks: number }[] {
  const { trace, iterations } = run.context.input;
  if (work === 'kernels') {
    const device = run.devices.find(({ location }) => trace.definitions.locations[location].rank === rank);
    return (device?.steps ?? []).map(({ step, compute }) => ({ step, ticks: run.ticks(compute) }));
  }
  const { input, communication, sync } = run.hosts[rank];
  return profiledStepsOf(
    trace,
    iterations,
  )(rank).map(({ step, from, to }) => ({
    step,
    ticks:
      work === 'input'
        ? input.within(from, to)
        : to - from - sumOf([input, communication, sync], (times) => times.within(from, to)),
  }));
}

/** The numbers of the few steps that hold most of a rank's excess, or null if it is spread over the run. */
export function slowStepsOf(run: DeviceRun, rank: Rank, work: Work, excess: number): number[] | null {
  const steps = ticksByStep(run, rank, work).sort((one, other) => other.ticks - one.ticks);
  const usual = median(steps.map(({ ticks }) => ticks));
  for (let count = 1, sum = 0; count <= FEW_STEPS * steps.length; count++) {
    sum += steps[count - 1].ticks - usual;
    if (sum >= MOST * excess)
      return steps
        .slice(0, count)
        .map(({ step }) => step)
        .sort((one, other) => one - other);
  }
  return null;
}

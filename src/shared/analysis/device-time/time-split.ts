import { type Activities, type ActivityIndex, ActivityKind } from '../devices/activities';
import { Coverage } from './coverage';
import { type IdleExplainer, type IdleTimes, idleReasons } from './idle-reasons';

/** `compute`, both exposed times and `idle` add up to the device's time. */
export interface TimeSplit {
  /** The unions of the kernels that compute, and of those that communicate. */
  compute: number;
  communication: number;
  /** With no compute beside it; and for copies, no communication either. */
  exposedCommunication: number;
  exposedCopy: number;
  idle: number;
  idleReasons: IdleTimes;
}

export const emptySplit = (): TimeSplit => ({
  compute: 0,
  communication: 0,
  exposedCommunication: 0,
  exposedCopy: 0,
  idle: 0,
  idleReasons: Object.fromEntries(idleReasons.map((reason) => [reason, 0])) as IdleTimes,
});

const parts = ['compute', 'communication', 'exposedCommunication', 'exposedCopy', 'idle'] as const;

/** The sum of some splits, with every time multiplied by a factor. */
export function sumOfSplits(splits: TimeSplit[], factor = 1): TimeSplit {
  const sum = emptySplit();
  for (const part of parts) sum[part] = factor * splits.reduce((total, split) => total + split[part], 0);
  for (const reason of idleReasons)
    sum.idleReasons[reason] = factor * splits.reduce((total, split) => total + split.idleReasons[reason], 0);
  return sum;
}

export const lengthOfSplit = (split: TimeSplit): number =>
  split.compute + split.exposedCommunication + split.exposedCopy + split.idle;

/** Splits the ticks of one device, whose activities come by start. Each adds what it covers first, and the gap before it. */
export function splitTime(
  { start, end, kind }: Activities,
  own: ActivityIndex[],
  explainer: IdleExplainer,
  splitOf: (activity: ActivityIndex) => TimeSplit,
): void {
  const [compute, kernels] = [new Coverage(), new Coverage()];
  let busyUntil = start[own[0]];
  for (const activity of own) {
    const split = splitOf(activity);
    if (start[activity] > busyUntil) {
      split.idle += start[activity] - busyUntil;
      explainer.explain(busyUntil, activity, split.idleReasons);
    }
    busyUntil = Math.max(busyUntil, end[activity]);
    if (kind[activity] !== ActivityKind.copy) kernels.add(start[activity], end[activity]);
    if (kind[activity] === ActivityKind.compute) split.compute += compute.add(start[activity], end[activity]);
  }
  const [communication, copies] = [new Coverage(), new Coverage()];
  for (const activity of own) {
    if (kind[activity] === ActivityKind.compute) continue;
    const split = splitOf(activity);
    const isCopy = kind[activity] === ActivityKind.copy;
    const added = (isCopy ? copies : communication).add(start[activity], end[activity]);
    const exposed = added - (isCopy ? kernels : compute).within(end[activity] - added, end[activity]);
    if (isCopy) split.exposedCopy += exposed;
    else {
      split.communication += added;
      split.exposedCommunication += exposed;
    }
  }
}

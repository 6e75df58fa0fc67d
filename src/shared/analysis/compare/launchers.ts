import { grouped, maxBy, sumOf } from '../../base/lists';
import { NONE } from '../../trace/definitions';
import { KernelRollUp } from '../device-time/kernel-time';
import { nameOfRegions, type Side } from './names';
import type { Pairing } from './pairing';
import type { Run } from './run';

/** Indexes from the number of names on stand for the kernels that a function launches. */
export const kernelsOfName = ({ names }: Pairing, name: number) => names.length + name;
export const launcherOf = ({ names }: Pairing, index: number) => (index >= names.length ? index - names.length : NONE);

/**
 * Like `nameOfPath`, but a kernel that only one run has goes by the operator that launches most of it. Kernels change
 * their names with the GPU, the library and the shapes of the data, and operators do not.
 */
export function namesWithLaunchers(
  { trace, deviceWork: { activities } }: Run,
  pairing: Pairing,
  side: Side,
): Int32Array {
  const nameOfPath = pairing.nameOfPath[side];
  if (activities.length === 0) return nameOfPath;
  const rollUp = new KernelRollUp(trace, activities);
  const nameOfRegion = nameOfRegions(pairing.names, side, trace.definitions.regions);
  const { path, launchPath, start, end } = activities;
  const names = nameOfPath.slice();
  for (const [kernel, runs] of grouped(Array(activities.length).keys(), (activity) => path[activity])) {
    if (pairing.isMatched[nameOfPath[kernel]]) continue;
    const byOperator = [...grouped(runs, (activity) => rollUp.operatorOf(launchPath[activity]))];
    const [operator] = maxBy(byOperator, ([, own]) => sumOf(own, (activity) => end[activity] - start[activity]));
    if (pairing.isMatched[nameOfRegion[operator]]) names[kernel] = kernelsOfName(pairing, nameOfRegion[operator]);
  }
  return names;
}

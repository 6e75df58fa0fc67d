import { type Both, both } from '../../analysis/compare/names';
import type { Run } from '../../analysis/compare/run';

/** The time of the GPU kernels that one operator launched, summed over all devices. */
export interface OperatorChange {
  name: string;
  seconds: Both<number>;
  kernels: Both<number>;
}

/** By largest change. Operators keep their names where kernels do not, as between two kinds of GPU. */
export function operatorChanges(runs: Both<Run>): OperatorChange[] {
  const byName = both((side) => new Map(runs[side].deviceTime.kernelTime.operators.map((row) => [row.name, row])));
  const changes = [...new Set([...byName[0].keys(), ...byName[1].keys()])].map((name) => ({
    name,
    seconds: both((side) => byName[side].get(name)?.seconds ?? 0),
    kernels: both((side) => byName[side].get(name)?.kernels ?? 0),
  }));
  const size = ({ seconds: [a, b] }: OperatorChange) => Math.abs(b - a);
  return changes.sort((a, b) => size(b) - size(a));
}

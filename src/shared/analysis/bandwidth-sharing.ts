import { sumOf } from '../base/lists';

export interface RunningKernel {
  cores: number;
  /** What it gets alone from the saturated memory domain, in any unit. */
  saturatedBandwidth: number;
  /** Its bandwidth on one core, as a share of that. */
  requestFraction: number;
}

/**
 * The bandwidth of each kernel, over all its cores, when they share one memory domain. The domain delivers their mean
 * saturated bandwidth, and shares it out by how often each asks. No core gets more than it would alone.
 */
export function shareBandwidth(kernels: RunningKernel[]): number[] {
  const sum = (term: (kernel: RunningKernel) => number) => sumOf(kernels, (kernel) => kernel.cores * term(kernel));
  const bandwidth = sum((kernel) => kernel.saturatedBandwidth) / sum(() => 1);
  const requests = sum((kernel) => kernel.requestFraction);
  return kernels.map(
    ({ cores, saturatedBandwidth, requestFraction }) =>
      cores * requestFraction * Math.min(saturatedBandwidth, bandwidth / requests),
  );
}

import type { Trace } from '../../index/trace';
import type { CallIntervals } from '../iterations/call-intervals';
import type { Iterations } from '../iterations/iterations-layer';
import type { Communication } from '../matching/communication';
import type { Waits } from '../waits/waits';

/** What following delays through a trace needs. */
export interface WaveContext {
  trace: Trace;
  communication: Communication;
  waits: Waits;
  callIntervals: CallIntervals;
  iterations: Iterations;
  /** The length of an iteration. */
  iteration: number;
  /** The mean noise of the main computation, as a share of an iteration. */
  noise: number;
  /** The smallest excess that counts as a delay in the main computation. */
  threshold: number;
  /** Smaller waits are not charged, except by the collective that ends a delay. */
  leastCharge: number;
}

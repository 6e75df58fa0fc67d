import { mixBits } from '../base/numbers';

/** All have the same mean, so they can be compared at the same noise power. */
export const noiseShapes = ['exponential', 'uniform', 'spikes'] as const;

export interface Noise {
  /** The mean extra time, as a share of the computation that it follows. */
  share: number;
  shape: (typeof noiseShapes)[number];
  seed: number;
}

const SPIKE_CHANCE = 0.02;

/** Numbers in (0, 1). Each stream has its own, so no lane's numbers depend on what another does. */
export class Random {
  private readonly key: number;
  private count = 0;

  constructor(seed: number, stream: number) {
    this.key = mixBits(mixBits(seed + 1) + stream);
  }

  next(): number {
    return ((mixBits(this.key ^ mixBits(++this.count)) >>> 0) + 0.5) / 2 ** 32;
  }

  /** The extra time for one computation, as a share of it. */
  noise({ share, shape }: Noise): number {
    if (shape === 'exponential') return -share * Math.log(this.next());
    if (shape === 'uniform') return 2 * share * this.next();
    return this.next() < SPIKE_CHANCE ? share / SPIKE_CHANCE : 0;
  }
}

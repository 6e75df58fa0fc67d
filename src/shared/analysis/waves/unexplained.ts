import { firstAtLeast } from '../../base/sorted';
import { NONE } from '../../trace/definitions';
import type { WaitIndex } from '../waits/waits';
import type { Propagation } from './propagation-layer';
import { siteOfWait } from './rank-waits';
import type { WaveContext } from './wave-context';

/** What is left of the waits between ranks when the delays have had their charges. */
export class Unexplained {
  /** The first charge of the wait that was last asked for, or of a later one. */
  private next = 0;

  constructor(
    private readonly context: WaveContext,
    private readonly charges: Propagation['charges'],
  ) {}

  /** 0 for a wait that is not between ranks. */
  of(wait: WaitIndex): number {
    const { waits } = this.context;
    if (siteOfWait(this.context, wait) === NONE) return 0;
    return this.lessCharges(wait, waits.end.get(wait) - waits.start.get(wait));
  }

  lessCharges(wait: WaitIndex, ticks: number): number {
    const { length, wait: charged } = this.charges;
    let { next } = this;
    if ((next < length && charged[next] < wait) || (next > 0 && charged[next - 1] >= wait))
      next = this.next = firstAtLeast(charged, wait);
    for (; next < length && charged[next] === wait; next++) ticks -= this.charges.ticks[next];
    return ticks;
  }

  isLong(wait: WaitIndex): boolean {
    const { waits, leastCharge } = this.context;
    return waits.end.get(wait) - waits.start.get(wait) >= leastCharge && this.of(wait) >= leastCharge;
  }
}

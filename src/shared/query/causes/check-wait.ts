import type { WaitIndex, Waits } from '../../analysis/waits/waits';
import { InputError } from '../../base/input-error';

export function checkWait(waits: Waits, wait: WaitIndex): void {
  if (!Number.isInteger(wait) || wait < 0 || wait >= waits.length)
    throw new InputError(`This trace has no wait number ${wait}; select the wait again.`);
}

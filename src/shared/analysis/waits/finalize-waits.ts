import { NONE } from '../../trace/definitions';
import type { EdgeCalls } from '../matching/communication';
import { lastEntered } from '../matching/run-edges';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern } from './waits';

export function findFinalizeWaits(finalizes: EdgeCalls, waits: UnorderedWaits): void {
  const { length, call, location, enter, leave } = finalizes;
  const last = lastEntered(finalizes);
  for (let row = 0; row < length; row++) {
    const end = Math.min(enter[last], leave[row]);
    waits.addWithin(call[row], Pattern.waitAtFinalize, NONE, location[last], enter[last], 0, enter[row], end);
  }
}

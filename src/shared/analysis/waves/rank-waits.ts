import { NONE } from '../../trace/definitions';
import { isForReceiver, isForSender, Pattern, patternSet, type WaitIndex } from '../waits/waits';
import type { WaveContext } from './wave-context';

export const isPointToPoint = patternSet('waitForNeighbours').map(
  (marked, pattern) => marked | isForSender[pattern] | isForReceiver[pattern],
);
export const waitsForAllRanks = patternSet('waitAtBarrier', 'waitAtNxN');

/** The site of a wait between ranks, which is one in an MPI call before the shut-down. NONE for any other. */
export function siteOfWait({ waits, callIntervals }: WaveContext, wait: WaitIndex): number {
  return waits.pattern.get(wait) === Pattern.waitAtFinalize ? NONE : callIntervals.siteOfCall.get(waits.call.get(wait));
}

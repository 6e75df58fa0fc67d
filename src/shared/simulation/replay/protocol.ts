import type { Communication } from '../../analysis/matching/communication';
import { isForReceiver, type Waits } from '../../analysis/waits/waits';
import { NONE } from '../../trace/definitions';
import type { Protocol } from './graph';

const SIZE_CLASSES = 64;
/** A receive can be posted during an eager send by chance, so sends must block more often than this to count. */
const CHANCE = 0.02;
/** Where receives are always posted in time, the trace cannot tell. Few MPI libraries send more than this eagerly. */
const USUAL_LIMIT = 65535;

const sizeClass = (bytes: number) =>
  Math.min(SIZE_CLASSES - 1, bytes < 2 ** 32 ? 32 - Math.clz32(bytes) : Math.ceil(Math.log2(bytes)));

/** The eager limit that best parts the sends that waited for their receive from those that returned before it. */
export function fitProtocol({ calls, sends, receives, receiveOfSend }: Communication, waits: Waits): Protocol {
  const evidence = new Float64Array(SIZE_CLASSES);
  const blocked: number[] = [];
  for (let wait = 0; wait < waits.length; wait++) {
    if (!isForReceiver[waits.pattern.get(wait)]) continue;
    blocked.push(waits.operation.get(wait));
    evidence[sizeClass(sends.bytes.get(waits.operation.get(wait)))]++;
  }
  for (let send = 0; send < sends.length; send++) {
    if (receiveOfSend.get(send) === NONE || sends.call.get(send) === NONE) continue;
    const returnedFirst = calls.leave.get(sends.call.get(send)) < receives.posted.get(receiveOfSend.get(send));
    evidence[sizeClass(sends.bytes.get(send))] += returnedFirst
      ? -1
      : sends.bytes.get(send) > USUAL_LIMIT
        ? CHANCE
        : -CHANCE;
  }
  let eagerLimit = Infinity;
  for (let size = SIZE_CLASSES - 1, sum = 0, best = 0; size > 0; size--) {
    sum += evidence[size];
    if (sum > best) [best, eagerLimit] = [sum, 2 ** (size - 1) - 1];
  }
  return { eagerLimit, blocked: Int32Array.from(blocked) };
}

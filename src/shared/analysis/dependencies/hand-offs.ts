import { type Definitions, type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { ownerOf } from '../../trace/devices';
import type { CallIndex } from '../../trace/tables';
import type { HandOffs } from '../devices/hand-offs-layer';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { DependencyCollector } from './collector';

interface Post {
  location: LocationIndex;
  time: Ticks;
}

/** By the call of a message's one end: where and when its other end was posted. */
function partnersOf({ sends, receives, receiveOfSend }: Communication): Map<CallIndex, Post> {
  const partners = new Map<CallIndex, Post>();
  for (let send = 0; send < sends.length; send++) {
    const receive = receiveOfSend.get(send);
    if (receive === NONE) continue;
    partners.set(receives.call.get(receive), { location: locationOfRow(sends, send), time: sends.posted.get(send) });
    partners.set(sends.call.get(send), {
      location: locationOfRow(receives, receive),
      time: receives.posted.get(receive),
    });
  }
  return partners;
}

/** The way from a thread's call of Gloo to the worker that communicates, and back. */
export function findHandOffs(
  definitions: Definitions,
  communication: Communication,
  handOffs: HandOffs,
  found: DependencyCollector,
): void {
  if (handOffs.length === 0) return;
  const { calls } = communication;
  const { postThread, postTime, waitThread, waitStart, waitEnd } = handOffs;
  const partners = partnersOf(communication);
  for (let row = 0; row < handOffs.length; row++) {
    const call = handOffs.call[row];
    const worker = locationOfRow(calls, call);
    const idleFrom =
      call > calls.first[worker] ? Math.min(calls.leave.get(call - 1), calls.enter.get(call)) : -Infinity;
    found.add('handOff', postThread[row], postTime[row], worker, calls.enter.get(call), idleFrom, true);
    if (waitThread[row] === NONE) continue;
    if (ownerOf(definitions, worker) !== waitThread[row]) {
      found.add('handBack', worker, calls.leave.get(call), waitThread[row], waitEnd[row], waitStart[row], true);
      continue;
    }
    // A call on a lane lasts until its thread asks for it, so what that thread waits for is the partner itself.
    const partner = partners.get(call);
    if (partner && partner.time <= waitEnd[row])
      found.add(
        'message',
        ownerOf(definitions, partner.location),
        partner.time,
        waitThread[row],
        waitEnd[row],
        waitStart[row],
      );
  }
}

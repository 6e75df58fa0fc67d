import { NONE } from '../../trace/definitions';
import { isForReceiver, Pattern, waitPatterns } from '../waits/waits';
import { type Both, type Side, sides } from './names';
import type { Run } from './run';

/** Anything seen this often is how the MPI library works, and no accident of timing. */
export const LEAST_SEEN = 5;
/** Enough sends to tell. A prime, so that the sample does not fall into step with a period of the program. */
export const SAMPLED_SENDS = 20_011;

/** Waiting that an MPI library may cause or not, where only one of the runs has it. */
export interface Protocols {
  /** The run whose sends wait for their receive, while the other's return before it is posted. */
  rendezvous: Side | null;
  /** The run in which senders stay in a collective until the receiver has entered it, and one such wait. */
  blockingCollective: { side: Side; wait: number } | null;
  /** By wait pattern: 1 for these waits. They are a difference in themselves, and no victims of one. */
  patterns: Uint8Array;
}

function evidenceOf({ communication: { calls, sends, receives, receiveOfSend }, waits }: Run) {
  const evidence = { blockedSends: 0, eagerSends: 0, blockedMembers: 0, exampleWait: NONE };
  for (let wait = 0; wait < waits.length; wait++) {
    evidence.blockedSends += isForReceiver[waits.pattern.get(wait)];
    if (waits.pattern.get(wait) !== Pattern.lateMember) continue;
    evidence.blockedMembers++;
    evidence.exampleWait = wait;
  }
  const stride = Math.max(1, sends.length / SAMPLED_SENDS);
  for (let at = 0; at < sends.length; at += stride) {
    const send = Math.floor(at);
    if (receiveOfSend.get(send) === NONE || sends.call.get(send) === NONE) continue;
    if (calls.leave.get(sends.call.get(send)) < receives.posted.get(receiveOfSend.get(send))) evidence.eagerSends++;
  }
  return evidence;
}

export function compareProtocols(runs: Both<Run>): Protocols {
  const seen = runs.map(evidenceOf);
  const onlyIn = (side: number, what: 'blockedSends' | 'eagerSends' | 'blockedMembers') =>
    seen[side][what] >= LEAST_SEEN && seen[1 - side][what] === 0;
  const rendezvous = sides.find((side) => seen[side].blockedSends > 0 && onlyIn(1 - side, 'eagerSends')) ?? null;
  const blocking = sides.find((side) => onlyIn(side, 'blockedMembers')) ?? null;
  const isOwn = (pattern: number) =>
    pattern === Pattern.lateMember ? blocking !== null : rendezvous !== null && isForReceiver[pattern] === 1;
  return {
    rendezvous,
    blockingCollective: blocking === null ? null : { side: blocking, wait: seen[blocking].exampleWait },
    patterns: Uint8Array.from(waitPatterns, (_, pattern) => Number(isOwn(pattern))),
  };
}

import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import { defineLayer } from '../layer';
import { blocksOnMessage, calledRegions, regionsHolding } from './call-roles';
import { managesHandle } from './collective-runs';
import type { Tables } from './communication';
import { communicationLayer } from './communication-layer';
import { hasUnknownMembers } from './infer-collectives';
import { lacksOutcome } from './rounds';

export interface MessageCounts {
  /** Messages with both ends, and those of them whose receive is deduced rather than recorded. */
  matched: number;
  inferred: number;
  unmatchedSends: number;
  /** Those that completed. One that was only posted may never have been meant to. */
  unmatchedReceives: number;
  /** Receives that were posted, with no known outcome. */
  openReceives: number;
  /** The blocking functions that send or receive, but hold neither a message nor an inferred exchange. */
  silentFunctions: string[];
  /** Calls of collectives that some member never reached. */
  unmatchedCollectives: number;
  /** Those that are taken to be on all ranks, and those whose members only their times show. */
  inferredCollectives: number;
  collectivesWithoutMembers: number;
  cancelled: number;
}

function silentFunctions(trace: Trace, { calls, sends, receives, collectives }: Tables): string[] {
  const blocking = calledRegions(trace).filter(blocksOnMessage);
  if (blocking.length === 0 || trace.definitions.isProfile) return [];
  const recorded = regionsHolding(trace, calls, [sends, receives, collectives]);
  return blocking.filter((region) => !recorded.has(region)).map(({ name }) => name);
}

export const messageCountsLayer = defineLayer({
  name: 'messageCounts',
  needs: { communication: communicationLayer },
  stored: true,
  compute({ trace, communication }): MessageCounts {
    const { sends, receives, collectives, receiveOfSend, sendOfReceive, instanceOfCollective } = communication;
    const { cancelled, inferred } = OperationFlag;
    const counts = {
      matched: 0,
      inferred: 0,
      unmatchedSends: 0,
      unmatchedReceives: 0,
      openReceives: 0,
      silentFunctions: silentFunctions(trace, communication),
      unmatchedCollectives: 0,
      inferredCollectives: 0,
      collectivesWithoutMembers: 0,
      cancelled: 0,
    };
    for (let send = 0; send < sends.length; send++) {
      if (sends.flags.get(send) & cancelled) counts.cancelled++;
      else if (receiveOfSend.get(send) !== NONE) counts.matched++;
      else if (sends.peer.get(send) !== NONE) counts.unmatchedSends++;
    }
    for (let receive = 0; receive < receives.length; receive++) {
      const flags = receives.flags.get(receive);
      // A cancelled row with a peer is the second half of a request that changed threads.
      if (flags & cancelled) counts.cancelled += Number(receives.peer.get(receive) === NONE);
      else if (sendOfReceive.get(receive) !== NONE) counts.inferred += Number((flags & inferred) !== 0);
      else if (receives.peer.get(receive) !== NONE) counts.unmatchedReceives++;
      else if (lacksOutcome(communication, receive)) counts.openReceives++;
    }
    for (let row = 0; row < collectives.length; row++) {
      if (collectives.flags.get(row) & cancelled || managesHandle(collectives.operation.get(row))) continue;
      if (instanceOfCollective.get(row) === NONE) counts.unmatchedCollectives++;
      else if (hasUnknownMembers(collectives.operation.get(row))) counts.collectivesWithoutMembers++;
      else if (collectives.flags.get(row) & inferred) counts.inferredCollectives++;
    }
    return counts;
  },
});

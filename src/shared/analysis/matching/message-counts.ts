import { sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { OperationFlag } from '../../trace/tables';
import { definePartedLayer } from '../layer';
import { batchesIn, type Part } from '../parts';
import { blocksOnMessage, calledRegions, regionsHolding } from './call-roles';
import { managesHandle } from './collective-runs';
import type { Matches } from './communication';
import { hasUnknownMembers } from './infer-collectives';
import { matchedLayer } from './matched-layer';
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

type Counts = Omit<MessageCounts, 'silentFunctions'>;

const { cancelled, inferred } = OperationFlag;

function countSends({ sends, receiveOfSend }: Matches, part: Part, counts: Counts): void {
  const window = new RowWindow({ flags: sends.flags, partner: receiveOfSend });
  for (const { from, to } of batchesIn(sends, part)) {
    const { flags, partner } = window.moveTo(sends.first[from], sends.first[to]);
    for (let index = 0; index < window.length; index++) {
      if (flags[index] & cancelled) counts.cancelled++;
      else if (partner[index] !== NONE) counts.matched++;
      else if (sends.peer.get(window.from + index) !== NONE) counts.unmatchedSends++;
    }
  }
}

function countReceives(matched: Matches, part: Part, counts: Counts): void {
  const { receives, sendOfReceive } = matched;
  const window = new RowWindow({ flags: receives.flags, partner: sendOfReceive });
  for (const { from, to } of batchesIn(receives, part)) {
    const { flags, partner } = window.moveTo(receives.first[from], receives.first[to]);
    for (let index = 0; index < window.length; index++) {
      const receive = window.from + index;
      // A cancelled row with a peer is the second half of a request that changed threads.
      if (flags[index] & cancelled) counts.cancelled += Number(receives.peer.get(receive) === NONE);
      else if (partner[index] !== NONE) counts.inferred += Number((flags[index] & inferred) !== 0);
      else if (receives.peer.get(receive) !== NONE) counts.unmatchedReceives++;
      else if (lacksOutcome(matched, receive)) counts.openReceives++;
    }
  }
}

function countCollectives({ collectives, instanceOfCollective }: Matches, part: Part, counts: Counts): void {
  const { first, flags, operation } = collectives;
  for (let row = first[part.firstLocation]; row < first[part.endLocation]; row++) {
    if (flags.get(row) & cancelled || managesHandle(operation.get(row))) continue;
    if (instanceOfCollective.get(row) === NONE) counts.unmatchedCollectives++;
    else if (hasUnknownMembers(operation.get(row))) counts.collectivesWithoutMembers++;
    else if (flags.get(row) & inferred) counts.inferredCollectives++;
  }
}

const blockingRegions = (trace: Trace) =>
  trace.definitions.isProfile ? [] : calledRegions(trace).filter(blocksOnMessage);

export const messageCountsLayer = definePartedLayer({
  name: 'messageCounts',
  needs: { matched: matchedLayer },
  rawTimes: true,
  stored: true,
  computePart({ trace, matched }, part) {
    const { calls, sends, receives, collectives } = matched;
    const counts: Counts = {
      matched: 0,
      inferred: 0,
      unmatchedSends: 0,
      unmatchedReceives: 0,
      openReceives: 0,
      unmatchedCollectives: 0,
      inferredCollectives: 0,
      collectivesWithoutMembers: 0,
      cancelled: 0,
    };
    for (const count of [countSends, countReceives, countCollectives]) count(matched, part, counts);
    const blocking = blockingRegions(trace);
    const holding = regionsHolding(trace, calls, blocking.length > 0 ? [sends, receives, collectives] : [], { part });
    return { counts, isSilent: blocking.map((region) => !holding.has(region)) };
  },
  join(parts, { trace }): MessageCounts {
    const names = Object.keys(parts[0].counts) as (keyof Counts)[];
    const sums = Object.fromEntries(names.map((name) => [name, sumOf(parts, ({ counts }) => counts[name])])) as Counts;
    const silent = blockingRegions(trace).filter((_, index) => parts.every(({ isSilent }) => isSilent[index]));
    return { ...sums, silentFunctions: silent.map(({ name }) => name) };
  },
});

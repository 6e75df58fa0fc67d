import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { placementOf } from '../../analysis/waits/placement';
import { grouped } from '../../base/lists';
import type { Rank } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { binsOf, ranksIn } from '../buckets';
import { MessageSums, type MessageTotals } from './message-sums';
import { forEachMessage, type MessageScope } from './messages';

export interface MessageMatrix {
  /** Senders and receivers alike. Neighbouring ranks or nodes share a party where there are many. */
  parties: { label: string; ranks: Rank[] }[];
  /** `cell` is the sender × the number of parties + the receiver. */
  pairs: MessageTotals & { cell: Int32Array };
}

const MOST_PARTIES = 256;

/** Who sent how much to whom. A trace that does not say where its ranks ran is given by rank. */
export const messageMatrix = defineQuery({
  needs: { communication: communicationLayer },
  run({ trace, communication }, scope: MessageScope & { by: 'rank' | 'node'; most?: number }): MessageMatrix {
    const { definitions } = trace;
    const nodes = scope.by === 'node' ? placementOf(definitions)?.nodes : null;
    const places = grouped(ranksIn(definitions, scope), (rank) => nodes?.[rank] ?? rank);
    const nameOf = (place: number) => (nodes ? definitions.system[place].name : String(rankNumber(definitions, place)));
    const parties = binsOf([...places], scope.most ?? MOST_PARTIES).map((bin) => ({
      label: bin.length > 1 ? `${nameOf(bin[0][0])}–${nameOf(bin[bin.length - 1][0])}` : nameOf(bin[0][0]),
      ranks: bin.flatMap(([, ranks]) => ranks),
    }));
    const partyOfRank = new Int32Array(definitions.processes.length);
    for (const [party, { ranks }] of parties.entries()) for (const rank of ranks) partyOfRank[rank] = party;
    const rowStarts = Int32Array.from(definitions.locations, ({ rank }) => partyOfRank[rank] * parties.length);

    const sums = new MessageSums(parties.length ** 2, communication.sends);
    forEachMessage(definitions, communication, scope, (message) =>
      sums.add(rowStarts[message.location] + partyOfRank[message.receiver], message),
    );
    return { parties, pairs: sums.finish(trace) };
  },
});

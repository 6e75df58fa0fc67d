import { grouped, sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { OperationFlag, type SendIndex } from '../../trace/tables';
import { batchesIn, type Part } from '../parts';
import { Channels } from './channels';
import type { Tables } from './communication';
import { GlobalBarriers } from './global-barriers';
import { NEVER_RECEIVED } from './match-messages';
import { type Posts, placeInRounds } from './place-in-rounds';
import { endRow, firstRow, type Groups, groupRows, locationOfRow } from './rows';

const outcomesOf = ({ sends, receives }: Tables) =>
  [
    [sends, sends.call],
    [receives, receives.peer],
  ] as const;

/** How many of a part's requests were never completed. */
export function openRequests(tables: Tables, part: Part): number {
  let open = 0;
  for (const [{ first, flags }, outcome] of outcomesOf(tables)) {
    const window = new RowWindow({ outcome });
    for (const { from, to } of batchesIn({ first }, part)) {
      const outcomes = window.moveTo(first[from], first[to]).outcome.subarray(0, window.length);
      for (let index = outcomes.indexOf(NONE); index >= 0; index = outcomes.indexOf(NONE, index + 1))
        if (flags.get(window.from + index) === OperationFlag.nonBlocking) open++;
    }
  }
  return open;
}

/** EZTrace records the posts of non-blocking operations, but hardly any completion. A killed run lacks only the last. */
export function lacksCompletions(tables: Tables, open: number): boolean {
  let completed = 0;
  for (const [{ length, flags }, outcome] of outcomesOf(tables))
    for (let row = 0; row < length && completed < open; row++)
      if (flags.get(row) === OperationFlag.nonBlocking && outcome.get(row) !== NONE) completed++;
  return completed < open;
}

/** The sends that went to each rank, by sender and then in the order posted. */
function sendsByReceiver({ sends }: Tables, { processes }: Definitions): Groups {
  const { peer, flags } = sends;
  return groupRows(sends, sends.posted, processes, processes.length, (send) =>
    flags.get(send) & NEVER_RECEIVED || peer.get(send) >= processes.length ? NONE : peer.get(send),
  );
}

/**
 * Deduces which call completed each request, and which message each receive got, from the order of events on each
 * thread alone. Each segment of the run is taken by itself, so that an irregular phase does not spoil the others. A
 * rank's receives in it are filled in only if the messages to it fit its rounds, and none would then have arrived
 * before it was sent, however the clocks stood. Otherwise they stay open.
 */
export function inferCompletions(trace: Trace, tables: Tables): void {
  const { definitions } = trace;
  const { sends, receives } = tables;
  const barriers = new GlobalBarriers(tables, definitions);
  const { roundOfSend, postsByRank, segmentAt } = placeInRounds(trace, tables, barriers);
  const incoming = sendsByReceiver(tables, definitions);
  const received = new Uint8Array(sends.length);

  definitions.processes.forEach((process, rank) => {
    const postsIn = grouped(postsByRank[rank].keys(), (index) => postsByRank[rank][index].segment);
    const from = firstRow(receives, process);
    const rows = Int32Array.from({ length: endRow(receives, process) - from }, (_, index) => from + index);
    const recordedIn = grouped(
      rows.filter((receive) => receives.peer.get(receive) !== NONE),
      (receive) => segmentAt(rank, receives.time.get(receive)),
    );
    const sentIn = grouped(incoming.rows.subarray(incoming.first[rank], incoming.first[rank + 1]), (send) =>
      segmentAt(senderOf(send, tables, definitions), sends.posted.get(send)),
    );
    for (const [segment, sent] of sentIn) {
      const recorded = recordedIn.get(segment) ?? [];
      const channels = new Channels();
      for (const send of recorded.length > 0 ? sent : [])
        channels.add(
          senderOf(send, tables, definitions),
          rank,
          sends.communicator.get(send),
          sends.tag.get(send),
          send,
        );
      for (const receive of recorded) {
        const send = channels.take(
          receives.peer.get(receive),
          rank,
          receives.communicator.get(receive),
          receives.tag.get(receive),
        );
        if (send !== NONE) received[send] = 1;
      }
      const unreceived = sent.filter((send) => !received[send]);
      const posts = (postsIn.get(segment) ?? []).map((index) => postsByRank[rank][index]);
      const wasSentBy = (send: SendIndex, time: Ticks) =>
        barriers.earliestOn(rank, senderOf(send, tables, definitions), sends.posted.get(send)) <= time;
      const groups = waysToDeal(unreceived, posts, roundOfSend, tables, definitions).find(
        (way) =>
          fits(way, unreceived.length, posts) &&
          way.every((group, round) =>
            group.every((send) => wasSentBy(send, tables.calls.leave.get(posts[round].call))),
          ),
      );
      if (groups) for (const [round, group] of groups.entries()) fillIn(posts[round], group, tables, definitions);
      else for (const send of unreceived) sends.flags.set(send, sends.flags.get(send) | OperationFlag.unclaimed);
    }
  });
}

/** Guesses, the likeliest first. Each lists by round the sends that its receives got. */
function waysToDeal(
  sent: SendIndex[],
  posts: Posts[],
  roundOfSend: Int32Array,
  tables: Tables,
  definitions: Definitions,
): SendIndex[][][] {
  // Nothing tells which of several threads a message went to.
  if (posts.length === 0 || posts.some(({ location }) => location !== posts[0].location)) return [];
  const byRound = grouped(sent, (send) => roundOfSend[send]);
  // Ranks count their rounds alike, unless some skip those in which they have no neighbour.
  return [
    posts.map(({ round }) => byRound.get(round) ?? []),
    [...byRound].sort(([a], [b]) => a - b).map(([, group]) => group),
    dealtEvenly(sent, posts.length, tables, definitions),
  ];
}

function fillIn({ call, receives: open }: Posts, sent: SendIndex[], tables: Tables, definitions: Definitions): void {
  const { calls, sends, receives } = tables;
  sent.forEach((send, index) => {
    const receive = open[index];
    receives.peer.set(receive, senderOf(send, tables, definitions));
    receives.communicator.set(receive, sends.communicator.get(send));
    receives.tag.set(receive, sends.tag.get(send));
    receives.call.set(receive, call);
    receives.time.set(receive, calls.leave.get(call));
    receives.flags.set(receive, receives.flags.get(receive) | OperationFlag.inferred);
  });
}

/** Every message needs a post. A round may have posts to spare: those from MPI_PROC_NULL, at the edge of a grid. */
function fits(groups: SendIndex[][], messages: number, posts: Posts[]): boolean {
  return (
    groups.length === posts.length &&
    sumOf(groups, (group) => group.length) === messages &&
    groups.every((group, round) => group.length <= posts[round].receives.length)
  );
}

function senderOf(send: SendIndex, { sends }: Tables, { locations }: Definitions): Rank {
  return locations[locationOfRow(sends, send)].rank;
}

/** For senders that work in other rounds than the receiver: the same share of each one's messages to every round. */
function dealtEvenly(incoming: SendIndex[], rounds: number, tables: Tables, definitions: Definitions): SendIndex[][] {
  const groups = Array.from({ length: rounds }, (): SendIndex[] => []);
  for (const sent of grouped(incoming, (send) => senderOf(send, tables, definitions)).values()) {
    if (sent.length % rounds !== 0) return [];
    for (const [index, send] of sent.entries()) groups[Math.floor((index * rounds) / sent.length)].push(send);
  }
  return groups;
}

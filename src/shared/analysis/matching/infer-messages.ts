import type { Trace } from '../../index/trace';
import { sumOf } from '../../lists';
import { type Definitions, NONE, type Rank } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import type { Tables } from './communication';
import { matchMessages, sendsByReceiver } from './match-messages';
import { lacksOutcome, Rounds } from './rounds';
import { grouped, locationOfRow } from './rows';

/** The receives that a thread posted in one round, and the call by which they were complete. */
interface Posts {
  round: number;
  call: number;
  receives: number[];
}

/** EZTrace records the posts of non-blocking operations, but hardly any completion. A killed run lacks only the last. */
function lacksCompletions(tables: Tables): boolean {
  const { sends, receives } = tables;
  let lead = 0;
  for (let send = 0; send < sends.length; send++)
    if (sends.flags[send] === OperationFlag.nonBlocking) lead += sends.call[send] === NONE ? 1 : -1;
  for (let receive = 0; receive < receives.length; receive++)
    if (receives.flags[receive] === OperationFlag.nonBlocking) lead += receives.peer[receive] === NONE ? 1 : -1;
  return lead > 0;
}

/**
 * Deduces which call completed each request, and which message each receive got, from the order of events on each
 * thread alone. A rank's receives are filled in only if the messages to it fit its rounds; otherwise they stay open.
 */
export function inferCompletions(trace: Trace, tables: Tables): void {
  if (!lacksCompletions(tables)) return;
  const { definitions } = trace;
  const { calls, sends, receives } = tables;
  const rounds = new Rounds(trace, tables);
  const roundOfSend = new Int32Array(sends.length).fill(NONE);
  const postsByRank: Posts[][][] = definitions.processes.map(() => []);

  definitions.locations.forEach(({ rank }, location) => {
    const posts: Posts[] = [];
    let send = sends.first[location];
    let receive = receives.first[location];
    rounds.of(location).forEach(({ call, sendsEnd, receivesEnd }, round) => {
      for (; send < sendsEnd; send++) {
        roundOfSend[send] = round;
        if (sends.call[send] !== NONE || sends.flags[send] & OperationFlag.cancelled) continue;
        sends.call[send] = call;
        sends.flags[send] |= OperationFlag.inferred;
      }
      const open: number[] = [];
      for (; receive < receivesEnd; receive++) if (lacksOutcome(tables, receive)) open.push(receive);
      if (open.length > 0) posts.push({ round, call, receives: open });
    });
    if (posts.length > 0) postsByRank[rank].push(posts);
  });

  const { receiveOfSend } = matchMessages(tables, definitions);
  const incoming = sendsByReceiver(sends, definitions);
  postsByRank.forEach((threads, rank) => {
    // Nothing tells which of several threads a message went to.
    if (threads.length !== 1) return;
    const [posts] = threads;
    const unreceived = incoming.rows
      .subarray(incoming.first[rank], incoming.first[rank + 1])
      .filter((send) => receiveOfSend[send] === NONE);
    const byRound = grouped(unreceived, (send) => roundOfSend[send]);
    // Ranks count their rounds alike, unless some skip those in which they have no neighbour.
    const groups = [
      posts.map(({ round }) => byRound.get(round) ?? []),
      [...byRound].sort(([a], [b]) => a - b).map(([, group]) => group),
      dealtEvenly(unreceived, posts.length, tables, definitions),
    ].find((candidate) => fits(candidate, unreceived.length, posts));
    groups?.forEach((group, round) => {
      const { call, receives: open } = posts[round];
      group.forEach((send, index) => {
        const receive = open[index];
        receives.peer[receive] = senderOf(send, tables, definitions);
        receives.communicator[receive] = sends.communicator[send];
        receives.tag[receive] = sends.tag[send];
        receives.call[receive] = call;
        receives.time[receive] = calls.leave[call];
        receives.flags[receive] |= OperationFlag.inferred;
      });
    });
  });
}

/** Every message needs a post. A round may have posts to spare: those from MPI_PROC_NULL, at the edge of a grid. */
function fits(groups: number[][], messages: number, posts: Posts[]): boolean {
  return (
    groups.length === posts.length &&
    sumOf(groups, (group) => group.length) === messages &&
    groups.every((group, round) => group.length <= posts[round].receives.length)
  );
}

function senderOf(send: number, { sends }: Tables, { locations }: Definitions): Rank {
  return locations[locationOfRow(sends, send)].rank;
}

/** For senders that work in other rounds than the receiver: the same share of each one's messages to every round. */
function dealtEvenly(incoming: Int32Array, rounds: number, tables: Tables, definitions: Definitions): number[][] {
  const groups = Array.from({ length: rounds }, (): number[] => []);
  for (const sent of grouped(incoming, (send) => senderOf(send, tables, definitions)).values()) {
    if (sent.length % rounds !== 0) return [];
    for (const [index, send] of sent.entries()) groups[Math.floor((index * rounds) / sent.length)].push(send);
  }
  return groups;
}

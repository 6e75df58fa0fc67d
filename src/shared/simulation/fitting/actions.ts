import { regionOfCall } from '../../analysis/matching/call-roles';
import type { Communication } from '../../analysis/matching/communication';
import { endRow, firstRow, locationOfRow } from '../../analysis/matching/rows';
import type { Waits } from '../../analysis/waits/waits';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { type CallIndex, type CollectiveOperation, collectiveOperations, OperationFlag } from '../../trace/tables';
import { flowOfOperation, hasBlocks } from '../collectives';
import { collectiveCalls, type StepKind } from '../skeleton/loop-program';
import { tooIrregular } from './irregular';

export type OperationTable = 'sends' | 'receives' | 'collectives';

/** What a rank asks of MPI, in the terms of a skeleton's steps. */
export interface Action {
  kind: StepKind;
  /** The partner of a message, or the root of a collective, or NONE. */
  peer: Rank;
  bytes: number;
  enter: Ticks;
  leave: Ticks;
  /** The call that completes it, or that it is. */
  call: CallIndex;
  /** The operation that it starts. A `waitall` starts none. */
  table: OperationTable | null;
  row: number;
  /** The actions whose operations it waits for. A blocking call waits for itself. */
  completes: Action[];
  /** It is a part of an MPI_Sendrecv, which stands as a receive, a send and a wait. */
  isSendrecv: boolean;
}

export interface MeasuredRun {
  trace: Trace;
  communication: Communication;
  waits: Waits;
}

/** The skeleton's call that comes nearest to each collective. Any other only synchronises. */
const nearestCall: Partial<Record<CollectiveOperation, StepKind>> = {
  gatherv: 'gather',
  scatterv: 'scatter',
  allgatherv: 'allgather',
  alltoallv: 'alltoall',
  alltoallw: 'alltoall',
  reduceScatter: 'allreduce',
  reduceScatterBlock: 'allreduce',
  exscan: 'scan',
};

const knownCall = (name: string) => collectiveCalls.find((call) => call === name);

function collectiveKind(operation: CollectiveOperation, blocks: boolean): StepKind {
  const kind = nearestCall[operation] ?? knownCall(operation) ?? 'barrier';
  return blocks ? kind : (knownCall(`i${kind}`) ?? 'iallreduce');
}

/** A skeleton gives the size of one block. Score-P counts a block for each member even in a reduction among all. */
function blockBytes({ trace: { definitions }, communication: { collectives } }: MeasuredRun, row: number): number {
  const operation = collectives.operation.get(row);
  const flow = flowOfOperation[operation];
  if (flow !== 'all') return (flow === 'fromRoot' ? collectives.received : collectives.sent).get(row);
  const countsMembers = hasBlocks[operation] || definitions.creator.includes('Score-P');
  return collectives.received.get(row) / (countsMembers ? definitions.processes.length : 1);
}

/** The one thread of a rank that communicates. */
export function communicatingThread({ trace, communication }: MeasuredRun, rank: Rank): LocationIndex {
  const process = trace.definitions.processes[rank];
  const threads = new Set(
    [communication.sends, communication.receives, communication.collectives].flatMap((table) => {
      const [first, end] = [firstRow(table, process), endRow(table, process)];
      return first < end ? [locationOfRow(table, first), locationOfRow(table, end - 1)] : [];
    }),
  );
  if (threads.size === 1) return [...threads][0];
  const fault = threads.size === 0 ? 'records no communication' : 'communicates from several threads';
  throw tooIrregular(`Rank ${rankNumber(trace.definitions, rank)} ${fault}.`);
}

/** In the order of the program. Calls that complete requests one after another are one `waitall`. */
export function actionsOn(run: MeasuredRun, location: LocationIndex): Action[] {
  const { trace, communication, waits } = run;
  const { calls, sends, receives, collectives, sendOfReceive } = communication;
  const actions: Action[] = [];
  const waitOfCall = new Map<CallIndex, Action>();
  const blank = { peer: NONE, bytes: 0, table: null, row: NONE, isSendrecv: false };

  const add = (
    table: OperationTable,
    row: number,
    kindOf: (blocks: boolean) => StepKind,
    peer: Rank,
    bytes: number,
  ) => {
    const { posted, call, flags } = communication[table];
    if (flags.get(row) & OperationFlag.cancelled || call.get(row) === NONE) return;
    const role = regionOfCall(trace, calls, call.get(row))?.role;
    const isSendrecv = role === 'sendReceive';
    // Some formats do not mark requests, but only requests are completed by a wait.
    const blocks = !(flags.get(row) & OperationFlag.nonBlocking) && !isSendrecv && role !== 'wait';
    const [enter, leave] = [posted.get(row), blocks ? calls.leave.get(call.get(row)) : posted.get(row)];
    const action: Action = {
      kind: kindOf(blocks),
      peer,
      bytes,
      enter,
      leave,
      call: call.get(row),
      table,
      row,
      completes: [],
      isSendrecv,
    };
    actions.push(action);
    if (!blocks && !waitOfCall.has(call.get(row))) {
      const [enter, leave] = [calls.enter.get(call.get(row)), calls.leave.get(call.get(row))];
      waitOfCall.set(call.get(row), {
        ...blank,
        kind: 'waitall',
        enter,
        leave,
        call: call.get(row),
        completes: [],
        isSendrecv,
      });
    }
    (blocks ? action : waitOfCall.get(call.get(row)))?.completes.push(action);
  };

  for (let row = receives.first[location]; row < receives.first[location + 1]; row++) {
    const send = sendOfReceive.get(row);
    if (send !== NONE)
      add('receives', row, (blocks) => (blocks ? 'recv' : 'irecv'), receives.peer.get(row), sends.bytes.get(send));
  }
  for (let row = sends.first[location]; row < sends.first[location + 1]; row++)
    add('sends', row, (blocks) => (blocks ? 'send' : 'isend'), sends.peer.get(row), sends.bytes.get(row));
  for (let row = collectives.first[location]; row < collectives.first[location + 1]; row++) {
    const kindOf = (blocks: boolean) => collectiveKind(collectiveOperations[collectives.operation.get(row)], blocks);
    add('collectives', row, kindOf, collectives.root.get(row), blockBytes(run, row));
  }
  // A rank that polls has been waiting since before the call that completes its request.
  for (let row = waits.first[location]; row < waits.first[location + 1]; row++) {
    const wait = waitOfCall.get(waits.call.get(row));
    if (wait) wait.enter = Math.min(wait.enter, waits.start.get(row));
  }
  // Calls may take no time, above all in simulated runs. The sort is stable, so a request is posted before its wait.
  return joinWaits(
    [...actions, ...waitOfCall.values()].sort((a, b) => a.enter - b.enter || a.leave - b.leave || a.call - b.call),
  );
}

function joinWaits(actions: Action[]): Action[] {
  const joined: Action[] = [];
  for (const action of actions) {
    const last = joined.at(-1);
    if (action.kind === 'waitall' && last?.kind === 'waitall') {
      last.leave = action.leave;
      for (const post of action.completes) last.completes.push(post);
    } else joined.push(action);
  }
  return joined;
}

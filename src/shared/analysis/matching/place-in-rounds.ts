import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { OperationFlag } from '../../trace/tables';
import type { Tables } from './communication';
import type { GlobalBarriers } from './global-barriers';
import { lacksOutcome, Rounds } from './rounds';
import { findSegments } from './segments';

/** The receives that a thread posted in one round, and the call by which they were complete. */
export interface Posts {
  location: LocationIndex;
  segment: number;
  round: number;
  call: CallIndex;
  receives: number[];
}

/** Completes the sends. Ranks need not have had equally many rounds before a segment, so each counts its own from 0. */
export function placeInRounds(trace: Trace, tables: Tables, barriers: GlobalBarriers) {
  const { definitions } = trace;
  const { calls, sends, receives } = tables;
  const splitter = new Rounds(trace, tables);
  const rounds = definitions.locations.map((_, location) => splitter.of(location));
  const completedAt = receives.time
    .slice()
    .map((time, receive) => (receives.peer.get(receive) === NONE ? Number.NaN : time));
  rounds.forEach((own, location) => {
    let receive = receives.first[location];
    for (const { call, receivesEnd } of own)
      for (; receive < receivesEnd; receive++)
        if (lacksOutcome(tables, receive)) completedAt[receive] = calls.leave.get(call);
  });
  const segmentAt = findSegments(tables, definitions, barriers, completedAt);

  const roundOfSend = new Int32Array(sends.length).fill(NONE);
  const postsByRank: Posts[][] = definitions.processes.map(() => []);
  definitions.locations.forEach(({ rank }, location) => {
    let [send, receive] = [sends.first[location], receives.first[location]];
    let [segment, round] = [NONE, 0];
    for (const { call, sendsEnd, receivesEnd } of rounds[location]) {
      const previous = segment;
      segment = segmentAt(rank, calls.leave.get(call));
      round = segment === previous ? round + 1 : 0;
      for (; send < sendsEnd; send++) {
        roundOfSend[send] = round;
        if (sends.call.get(send) !== NONE || sends.flags.get(send) & OperationFlag.cancelled) continue;
        sends.call.set(send, call);
        sends.flags.set(send, sends.flags.get(send) | OperationFlag.inferred);
      }
      const open: number[] = [];
      for (; receive < receivesEnd; receive++) if (lacksOutcome(tables, receive)) open.push(receive);
      if (open.length > 0) postsByRank[rank].push({ location, segment, round, call, receives: open });
    }
  });
  return { roundOfSend, postsByRank, segmentAt };
}

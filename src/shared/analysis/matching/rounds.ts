import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { type CallIndex, OperationFlag, type ReceiveIndex, type SendIndex } from '../../trace/tables';
import { markPaths, pathsWithRole, testsRequest } from './call-roles';
import type { Tables } from './communication';

/** Rows of `sends` and `receives` up to these ends belong to the round. `call` is its last completion call. */
export interface Round {
  call: CallIndex;
  sendsEnd: SendIndex;
  receivesEnd: ReceiveIndex;
}

/**
 * Splits a thread's communication into rounds of posting and completing, without any record of completions. A round
 * ends before the first post that follows enough completion calls for all its requests:
 *
 *     Irecv Irecv Isend Waitall │ Irecv Isend Wait Isend Wait Wait │
 *
 * A test stands for the loop that it ends, which may have completed any number of requests.
 */
export class Rounds {
  /** By call path. */
  private readonly completes: Uint8Array;
  private readonly completesMany: Uint8Array;
  private readonly polls: Uint8Array;

  constructor(
    trace: Trace,
    private readonly tables: Tables,
  ) {
    this.completes = markPaths(trace, (region) => region.role === 'wait' || testsRequest(region));
    this.polls = pathsWithRole(trace, 'test');
    this.completesMany = markPaths(trace, ({ role, name }) => role === 'test' || /wait(all|some)/i.test(name));
  }

  of(location: LocationIndex): Round[] {
    const { calls, sends, receives } = this.tables;
    const rounds: Round[] = [];
    let send = sends.first[location];
    let receive = receives.first[location];
    let [openSends, openReceives, capacity] = [0, 0, 0];
    let finished: Round | null = null;
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const path = calls.path.get(call);
      if (!this.completes[path]) continue;
      const time = calls.enter.get(call);
      let [newSends, newReceives] = [0, 0];
      const sendsFirst =
        send < sends.first[location + 1] &&
        (receive === receives.first[location + 1] || sends.posted.get(send) < receives.posted.get(receive));
      for (; send < sends.first[location + 1] && sends.posted.get(send) <= time; send++)
        newSends += sends.flags.get(send) & OperationFlag.nonBlocking;
      for (; receive < receives.first[location + 1] && receives.posted.get(receive) <= time; receive++)
        newReceives += receives.flags.get(receive) & OperationFlag.nonBlocking;

      if (newSends + newReceives > 0) {
        // A test between a round's receives and its sends only nudges the library.
        const nudged =
          finished && this.polls[calls.path.get(finished.call)] && openSends === 0 && sendsFirst && newSends > 0;
        if (finished && !nudged) {
          rounds.push(finished);
          openSends = openReceives = 0;
        }
        if (finished) capacity = 0;
        finished = null;
        openSends += newSends;
        openReceives += newReceives;
      }
      const open = openSends + openReceives;
      if (open === 0) continue;
      capacity += this.completesMany[path] ? Infinity : 1;
      if (capacity < open) continue;
      finished ??= { call, sendsEnd: send, receivesEnd: receive };
      finished.call = call;
    }
    return finished ? [...rounds, finished] : rounds;
  }
}

/** A non-blocking receive whose outcome the trace does not record. */
export function lacksOutcome({ receives }: Tables, receive: ReceiveIndex): boolean {
  const { nonBlocking, cancelled } = OperationFlag;
  return (
    receives.peer.get(receive) === NONE && (receives.flags.get(receive) & (nonBlocking | cancelled)) === nonBlocking
  );
}

import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import { pathsWithRole } from './call-roles';
import type { Tables } from './communication';
import { Rounds } from './rounds';

/**
 * Formats without requests, such as Paraver, put a whole send into its MPI_Isend. This gives each such send to the
 * last wait of its round instead, since that is where the rank waits for the receiver.
 */
export function completePostedSends(trace: Trace, tables: Tables): void {
  const { calls, sends } = tables;
  const posts = pathsWithRole(trace, 'postSend', 'start');
  // Where requests are recorded, posts have no rows of their own.
  if (!posts.includes(1) || sends.flags.some((flags) => flags & OperationFlag.nonBlocking)) return;
  const isPosted = Uint8Array.from(sends.call, (call) => (call === NONE ? 0 : posts[calls.path.get(call)]));
  if (!isPosted.includes(1)) return;
  for (let send = 0; send < sends.length; send++)
    sends.flags.set(send, sends.flags.get(send) | (isPosted[send] * OperationFlag.nonBlocking));

  const rounds = new Rounds(trace, tables);
  for (const location of trace.definitions.locations.keys()) {
    let send = sends.first[location];
    for (const { call, sendsEnd } of rounds.of(location)) {
      for (; send < sendsEnd; send++) {
        if (!isPosted[send]) continue;
        sends.call.set(send, call);
        sends.flags.set(send, sends.flags.get(send) | OperationFlag.inferred);
      }
    }
    for (; send < sends.first[location + 1]; send++)
      if (isPosted[send]) sends.flags.set(send, sends.flags.get(send) & ~OperationFlag.nonBlocking);
  }
}

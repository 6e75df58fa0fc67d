import { BroadcastChannel } from 'node:worker_threads';
import { collectGarbage } from './garbage';
import { forgetTrace } from './whole-index';

const CHANNEL = 'idlewave: forget a trace';

/** Shared memory is freed once every thread has collected its reference, which an idle thread never does by itself. */
function forget(key: string | null): void {
  if (key === null) return void setImmediate(collectGarbage);
  forgetTrace(key);
  // A moment later, when the jobs that were cancelled with the trace have let go of it.
  setTimeout(collectGarbage, 1000).unref();
}

/** Forgets the trace with this key. Null only frees what nobody refers to any more. */
export function forgetOnAllThreads(key: string | null): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(key);
  channel.close();
  forget(key);
}

export function forgetWhenTold(): void {
  new BroadcastChannel(CHANNEL).onmessage = (event) => forget((event as { data: string | null }).data);
}

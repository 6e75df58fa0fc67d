import { BroadcastChannel } from 'node:worker_threads';
import { collectGarbage } from './garbage';
import { forgetTrace } from './whole-index';

const CHANNEL = 'idlewave: forget a trace';

type Order = { forget: string } | 'collect';

/** Shared memory is freed once every thread has collected its reference, which an idle thread never does by itself. */
function obey(order: Order): void {
  if (order === 'collect') return void setImmediate(collectGarbage);
  forgetTrace(order.forget);
  // A moment later, when the jobs that were cancelled with the trace have let go of it.
  setTimeout(collectGarbage, 1000).unref();
}

function tellAllThreads(order: Order): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(order);
  channel.close();
  obey(order);
}

export const forgetOnAllThreads = (key: string): void => tellAllThreads({ forget: key });

/** Frees what nobody refers to any more. */
export const collectOnAllThreads = (): void => tellAllThreads('collect');

export function forgetWhenTold(): void {
  new BroadcastChannel(CHANNEL).onmessage = (event) => obey((event as { data: Order }).data);
}

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { BroadcastChannel } from 'node:worker_threads';
import { forgetTrace } from './whole-index';

const CHANNEL = 'idlewave: forget a trace';

/** Memory is freed once every thread has collected its reference, which an idle thread never does by itself. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

function forget(key: string): void {
  forgetTrace(key);
  // A moment later, when the jobs that were cancelled with the trace have let go of it.
  setTimeout(collectGarbage, 1000).unref();
}

export function forgetOnAllThreads(key: string): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(key);
  channel.close();
  forget(key);
}

export function forgetWhenTold(): void {
  new BroadcastChannel(CHANNEL).onmessage = (event) => forget((event as { data: string }).data);
}

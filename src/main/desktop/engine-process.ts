// The entry of the utility process. A crash or an out-of-memory here leaves the window standing.
import { once } from 'node:events';
import { constants, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { attachViewer, createBackend } from '../backend/backend';

// Indexing and analysis fill every core, and drawing must not queue behind them.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

// For the threads that start from here on. Under Electron they otherwise spend a tenth of their time collecting a tiny
// heap and compiling. Node gains nothing from these, and would lose its code cache.
setFlagsFromString('--initial-old-space-size=128 --max-inlined-bytecode-size-cumulative=300');

const backend = createBackend({ profileFolder: process.argv[2] });
/** Open ports and unanswered calls. The last call of a closing window may be to save a note. */
const unfinished = new Set<Promise<unknown>>();

function track(work: Promise<unknown>): void {
  unfinished.add(work);
  work.finally(() => unfinished.delete(work));
}

function connect(port: Electron.MessagePortMain): void {
  const viewer = attachViewer(backend, (message) => port.postMessage(message));
  port.on('message', ({ data }) => track(viewer.receive(data)));
  track(once(port, 'close').then(viewer.detach));
  port.start();
}

async function stop(): Promise<void> {
  await backend.engine.dispose();
  while (unfinished.size > 0) await Promise.allSettled(unfinished);
  process.exit();
}

process.parentPort.on('message', ({ data, ports }) => {
  if (data === 'stop') stop();
  else if (data === 'connect') connect(ports[0]);
  else backend.engine.openAhead(data.openAhead);
});

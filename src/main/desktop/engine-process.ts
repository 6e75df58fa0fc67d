// The entry of the utility process. A crash or an out-of-memory here leaves the window standing.
import { attachViewer, createBackend } from '../backend';

const backend = createBackend({ profileFolder: process.argv[2] });

process.parentPort.on('message', async ({ data, ports: [port] }) => {
  if (data === 'stop') {
    await backend.engine.dispose();
    process.exit();
  }
  const viewer = attachViewer(backend, (message) => port.postMessage(message));
  port.on('message', ({ data }) => viewer.receive(data));
  port.on('close', viewer.detach);
  port.start();
});

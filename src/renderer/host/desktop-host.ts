import { type DesktopBridge, ENGINE_PORT } from '../../shared/rpc/desktop-bridge';
import type { Host } from './host';
import { Link } from './link';
import { OpenRequests } from './listeners';

/** A trace that crashes the engine would do so again each time that it is reopened. */
const MOST_CRASHES = 3;
const CRASHED_TOO_OFTEN = `The engine stopped ${MOST_CRASHES} times, probably for lack of memory: close other traces and open this one again, or use "idlewave serve" on a larger machine.`;

export async function connectDesktop(bridge: DesktopBridge): Promise<Host> {
  const link = new Link();
  const openRequests = new OpenRequests();
  const requestPort = portRequester(bridge);
  let runCommand: (commandId: string) => void;
  let crashes = 0;
  const inputs: string[] = [];

  async function connectEngine(failure?: string): Promise<void> {
    const port = await requestPort();
    port.onmessage = ({ data }) => link.receive(data);
    link.connect((message) => port.postMessage(message), failure);
  }

  bridge.on('openRequest', openRequests.emit);
  bridge.on('menuCommand', (commandId) => runCommand(commandId));
  bridge.on('engineExit', () => {
    link.disconnect();
    connectEngine(++crashes % MOST_CRASHES === 0 ? CRASHED_TOO_OFTEN : undefined);
  });
  await connectEngine();
  const { examplePath, pathsToOpen } = await bridge.request('start');
  openRequests.emit(pathsToOpen);

  return {
    ...link.common,
    onOpenRequest: openRequests.add,
    openChannel: () => requestPort().then((port) => ({ port, close: () => port.close() })),
    examplePath,
    saveFile: async (name, content) =>
      bridge.request('saveFile', name, new Uint8Array(await content.arrayBuffer()), inputs),
    listTraces: null,
    desktop: {
      pickTrace: (kind) => bridge.request('pickTrace', kind),
      pathOfDroppedFile: bridge.pathOfFile,
      protect: (file) => void inputs.push(bridge.pathOfFile(file)),
      setMenus(menus, run) {
        runCommand = run;
        bridge.request('setMenus', menus);
      },
      connect: (address) => bridge.request('connectServer', address),
    },
  };
}

/** Ports arrive in the order in which they were asked for. */
function portRequester(bridge: DesktopBridge): () => Promise<MessagePort> {
  const waiting: ((port: MessagePort) => void)[] = [];
  window.addEventListener('message', ({ source, data, ports }) => {
    if (source === window && data === ENGINE_PORT) waiting.shift()?.(ports[0]);
  });
  return () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      bridge.request('connectEngine');
    });
}

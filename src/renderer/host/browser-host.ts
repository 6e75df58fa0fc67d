import ReconnectingSocket from 'partysocket/ws';
import type { Channel, Host } from './host';
import { Link } from './link';
import { OpenRequests } from './listeners';

const FORBIDDEN = 403;

export async function connectServer(): Promise<Host> {
  const link = new Link();
  // The server's token is part of the page's address, and so of this one.
  const address = new URL('rpc', location.href).href.replace(/^http/, 'ws');
  // What was asked of a lost connection must not reach the next, which knows none of its handles.
  const socket = new ReconnectingSocket(address, [], {
    maxEnqueuedMessages: 0,
    minReconnectionDelay: 250,
    maxReconnectionDelay: 3000,
    connectionTimeout: 15_000,
  });
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => link.receive(new Uint8Array(data)));
  let isExpired = false;
  socket.addEventListener('open', () => {
    isExpired = false;
  });
  socket.addEventListener('close', async () => {
    if (!isExpired) link.disconnect();
    // A socket does not tell why it was refused, but the page's own address does.
    const answer = await fetch(location.href, { method: 'HEAD', cache: 'no-store' }).catch(() => null);
    if (answer?.status !== FORBIDDEN || socket.readyState === socket.OPEN) return;
    isExpired = true;
    link.disconnect('expired');
  });

  const catalogue = link.service('catalogue');
  const { examplePath, pathsToOpen } = await new Promise<Awaited<ReturnType<typeof catalogue.describe>>>((resolve) => {
    socket.addEventListener('open', () => {
      link.connect((message) => socket.send(message));
      // If this connection is lost before it answers, the next one asks again.
      catalogue.describe().then(resolve, () => {});
    });
  });
  const openRequests = new OpenRequests();
  openRequests.emit(pathsToOpen);

  return {
    ...link.common,
    onOpenRequest: openRequests.add,
    openChannel: async () => socketChannel(address, () => socket.readyState === socket.OPEN && socket.reconnect()),
    examplePath,
    saveFile: download,
    listTraces: () => catalogue.listTraces(),
    desktop: null,
  };
}

/** Messages are handed on without a copy. If the socket is lost alone, `onLost` must bring about a reset. */
function socketChannel(address: string, onLost: () => void): Channel {
  const { port1, port2 } = new MessageChannel();
  const socket = Object.assign(new WebSocket(address), { binaryType: 'arraybuffer' });
  socket.onopen = () => {
    port1.onmessage = ({ data }) => socket.send(data);
  };
  socket.onmessage = ({ data }) => port1.postMessage(new Uint8Array(data), [data]);
  socket.onclose = onLost;
  return {
    port: port2,
    close() {
      socket.onclose = null;
      socket.close();
      port1.close();
    },
  };
}

async function download(name: string, content: Blob): Promise<void> {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // The browser reads the content some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands in for an SSH tunnel: another port, a delay, a count of the bytes sent to the viewer, and a plug to pull. */
export async function openTunnel(address, roundTripMilliseconds) {
  const target = new URL(address);
  const sockets = new Set();
  const server = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    far.on('data', ({ length }) => {
      tunnel.bytes += length;
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      const later = (action) => setTimeout(action, roundTripMilliseconds / 2);
      sockets.add(from.setNoDelay());
      from.on('data', (data) => later(() => to.write(data)));
      from.on('error', () => to.destroy());
      from.on('close', () => later(() => to.end()));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const tunnel = {
    address: `http://localhost:${port}${target.pathname}`,
    bytes: 0,
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
    mend: () => server.listen(port, '127.0.0.1'),
  };
  return tunnel;
}

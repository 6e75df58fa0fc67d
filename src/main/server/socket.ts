import { realpathSync } from 'node:fs';
import type { WebSocket } from 'ws';
import type { MadeRun } from '../../shared/rpc/made-run';
import type { TraceService } from '../../shared/rpc/protocol';
import type { ServerServices } from '../../shared/rpc/services';
import { attachViewer, type Backend } from '../backend/backend';
import type { Catalogue } from './catalogue';

const PING_MILLISECONDS = 25_000;

export function serveSocket(socket: WebSocket, backend: Backend, catalogue: Catalogue): void {
  const viewer = attachViewer(
    backend,
    (message) => socket.send(message),
    (services): ServerServices => ({
      ...services,
      engine: confine(services.engine, catalogue),
      // A server lists its runs through the catalogue, which knows what it may show.
      series: { findRuns: async (path) => ({ runs: [catalogue.admit(path)], warnings: [] }) },
      catalogue: { describe: async () => catalogue.describe(), listTraces: () => catalogue.listTraces() },
    }),
  );
  // Traffic keeps firewalls from dropping an idle tunnel, and lets TCP notice a dead one.
  const pings = setInterval(() => socket.ping(), PING_MILLISECONDS);
  socket.on('message', (message: Buffer) => viewer.receive(message).catch(() => socket.close(1007)));
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    clearInterval(pings);
    viewer.detach();
  });
}

/** The check is synchronous, so that no later call for the handle can overtake `open`. */
function confine(engine: TraceService, catalogue: Catalogue): TraceService {
  const admitted = (run: MadeRun) => {
    catalogue.addAlias(realpathSync(run.path));
    return run;
  };
  return {
    ...engine,
    simulate: (...parameters) => engine.simulate(...parameters).then(admitted),
    replay: (...parameters) => engine.replay(...parameters).then(admitted),
    async open(handle, path) {
      const identity = await engine.open(handle, catalogue.admit(path));
      catalogue.addAlias(identity.path);
      return identity;
    },
  };
}

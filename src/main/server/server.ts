import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import compression from 'compression';
import serveStatic from 'serve-static';
import { WebSocketServer } from 'ws';
import { InputError } from '../../shared/base/input-error';
import type { Backend } from '../backend/backend';
import { pageHeaders } from '../backend/page-headers';
import type { Catalogue } from './catalogue';
import { Gate } from './gate';
import { serveSocket } from './socket';

/** A browser keeps its cache by port, so the same one is tried first every time. */
export const DEFAULT_PORT = 7343;
const PORTS_TRIED = 100;
const REFUSAL =
  'Open the whole address that "idlewave serve" printed, with its token. The token expires when the server ends.\n';

export interface ServerOptions {
  backend: Backend;
  catalogue: Catalogue;
  rendererFolder: string;
  /** 0 for any. If missing, the first free port from the default on. */
  port?: number;
}

export interface RunningServer {
  address: string;
  port: number;
  close(): Promise<void>;
}

export async function startServer({ backend, catalogue, rendererFolder, port }: ServerOptions): Promise<RunningServer> {
  const gate = new Gate();
  const compress = compression() as unknown as ReturnType<typeof serveStatic>;
  const sendFile = serveStatic(rendererFolder, { redirect: false });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(pageHeaders)) response.setHeader(name, value);
    const path = gate.admit(request);
    if (path === null) response.writeHead(403, { 'Content-Type': 'text/plain' }).end(REFUSAL);
    else if (path === '') response.writeHead(302, { Location: `/${gate.token}/` }).end();
    else {
      request.url = path;
      const fail = (error?: { status?: number }) => {
        if (response.headersSent) return void response.destroy();
        for (const name of ['Content-Length', 'Content-Type']) response.removeHeader(name);
        response.writeHead(error ? (error.status ?? 500) : 404).end();
      };
      compress(request, response, () => sendFile(request, response, fail));
    }
  });

  const sockets = new WebSocketServer({ noServer: true, perMessageDeflate: { zlibDeflateOptions: { level: 5 } } });
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    if (gate.admit(request) !== '/rpc') stream.end('HTTP/1.1 403 Forbidden\r\n\r\n', () => stream.destroy());
    else sockets.handleUpgrade(request, stream, head, (socket) => serveSocket(socket, backend, catalogue));
  });

  const chosenPort = await listen(server, port);
  return {
    address: `http://127.0.0.1:${chosenPort}/${gate.token}/`,
    port: chosenPort,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function listen(server: Server, port: number | undefined): Promise<number> {
  for (let candidate = port ?? DEFAULT_PORT; ; candidate++) {
    try {
      await once(server.listen(candidate, '127.0.0.1'), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      const inUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      if (inUse && port === undefined && candidate < DEFAULT_PORT + PORTS_TRIED) continue;
      throw new InputError(`Port ${candidate} ${inUse ? 'is in use' : 'cannot be used'}: choose another with --port.`);
    }
  }
}

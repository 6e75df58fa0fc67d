import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { InputError } from '../../shared/base/input-error';
import { createBackend } from '../backend/backend';
import { examplePath, rendererFolder } from '../backend/installation';
import { Catalogue } from '../server/catalogue';
import { startServer } from '../server/server';
import { beforeInterruption, outliveErrors } from './exit';
import { print, tell } from './output';

export interface ServeOptions {
  port?: number;
  folder?: string[];
}

/** Starts the server and prints its address. It runs until the process is ended. */
export async function serve(traces: string[], { port, folder: folders = [] }: ServeOptions): Promise<void> {
  for (const folder of folders)
    if (!statSync(folder).isDirectory()) throw new InputError(`${folder} is not a folder: give it without --folder.`);

  const catalogue = new Catalogue(traces, folders, examplePath);
  const backend = createBackend({ mayRead: (path) => catalogue.holds(path) });
  const server = await startServer({ backend, catalogue, rendererFolder, port });
  beforeInterruption(() => Promise.all([server.close(), backend.engine.dispose()]));
  print(`${server.address}\n`);
  outliveErrors();
  for (const path of catalogue.describe().pathsToOpen) backend.engine.openAhead(path);
  if (process.env.SSH_CONNECTION)
    tell(
      `To reach it from your own machine, run there: ssh -N -L ${server.port}:127.0.0.1:${server.port} ${hostname()}`,
    );
}

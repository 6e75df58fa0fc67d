import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { createBackend } from '../../backend/backend';
import { examplePath, rendererFolder } from '../../backend/installation';
import { Catalogue } from '../../server/catalogue';
import { DEFAULT_PORT, startServer } from '../../server/server';
import { beforeInterruption, outliveErrors } from '../exit';
import { wholeNumber } from '../options';
import { print, tell } from '../output';

interface ServeOptions {
  port?: number;
  folder?: string[];
}

export function define(command: Command): void {
  command
    .description('Serve the window to a browser, on this machine only, and print the address to open.')
    .argument('[TRACE]', 'a trace to open')
    .argument('[OTHER]', 'a second trace, to open beside it')
    .option('--port <N>', `0 for any (default: the first free one from ${DEFAULT_PORT})`, wholeNumber(0, 65_535))
    .option(
      '--folder <DIR>',
      'also offer the traces in this folder; may be repeated',
      (folder, folders: string[] = []) => [...folders, folder],
    )
    .action((_first, _second, options: ServeOptions) => serve(command.args, options));
}

export async function serve(traces: string[], { port, folder: folders = [] }: ServeOptions): Promise<void> {
  for (const folder of folders)
    if (!statSync(folder).isDirectory()) throw new InputError(`${folder} is not a folder: give it without --folder.`);

  const catalogue = new Catalogue(traces, folders, examplePath);
  const backend = createBackend({ mayRead: (path) => catalogue.holds(path) });
  const server = await startServer({ backend, catalogue, rendererFolder, port });
  beforeInterruption(() => Promise.all([server.close(), backend.engine.dispose()]));
  print(`${server.address}\n`);
  outliveErrors();
  if (process.env.SSH_CONNECTION)
    tell(
      `To reach it from your own machine, run there: ssh -N -L ${server.port}:127.0.0.1:${server.port} ${hostname()}`,
    );
}

import type { Command } from 'commander';
import { DEFAULT_PORT } from '../../server/server';
import { wholeNumber } from '../options';
import { type ServeOptions, serve } from '../serving';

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

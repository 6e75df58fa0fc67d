import { resolve } from 'node:path';
import type { Command } from 'commander';
import { jsonOption, traceArgument } from '../options';
import { printResult } from '../output';
import { withEngine } from '../with-trace';

export function define(command: Command): void {
  command
    .description('Read a trace once and write its index. The folder then opens at once, in place of the trace.')
    .addArgument(traceArgument())
    .requiredOption('-o, --output <DIR>', 'the folder to write')
    .addOption(jsonOption())
    .action(async (path: string, options: { output: string; json?: boolean }) => {
      const folder = resolve(options.output);
      await withEngine(({ engine, onEvent }) => engine.writeIndex(path, folder, onEvent));
      printResult({ folder }, options, () => [`Wrote the index to ${folder}`]);
    });
}

import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type Cut, pathWithCut } from '../../../shared/convert/cut';
import { launchOf } from '../../engine/launcher';
import { cutOf, fromOption, jsonOption, ranksOption, toOption, traceArgument } from '../options';
import { printReport, wrote } from '../print-report';
import { withEngine } from '../with-trace';

export function define(command: Command): void {
  command
    .description(
      'Read a trace once and write its index. The folder then opens at once, in place of the trace. ' +
        'Under srun or mpirun the tasks share the reading and the analysis.',
    )
    .addArgument(traceArgument())
    .requiredOption('-o, --output <DIR>', 'the folder to write')
    .addOption(fromOption())
    .addOption(toOption())
    .addOption(ranksOption())
    .option('--analyze', 'store the analysis with the index')
    .addOption(jsonOption())
    .action(async (whole: string, options: Cut & { output: string; analyze?: boolean; json?: boolean }) => {
      const folder = resolve(options.output);
      const path = pathWithCut(whole, cutOf(options));
      const launch = launchOf(process.env);
      const isFirst = !launch || launch.task === 0;
      // A part is cut from the whole trace's index, which is one task's work.
      if (path !== whole && !isFirst) return;
      await withEngine(async ({ engine, onEvent, open }) => {
        await engine.writeIndex(path, folder, onEvent, path === whole ? launch : null);
        if (!isFirst) return;
        const [written] = await open([folder]);
        if ((launch && path !== whole) || options.analyze) await written.query('analyze', {});
      });
      if (isFirst) printReport({ folder }, options, () => wrote(`the index to ${folder}`));
    });
}

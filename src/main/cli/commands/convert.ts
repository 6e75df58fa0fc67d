import type { Command } from 'commander';
import { type Cut, pathWithCut } from '../../../shared/convert/cut';
import { exportTarget } from '../../engine/export-target';
import { cutOf, fromOption, jsonOption, ranksOption, toOption, traceArgument } from '../options';
import { printReport, wrote } from '../print-report';
import { withEngine } from '../with-trace';

export function define(command: Command): void {
  command
    .description(
      'Write a trace, or a part of it, as OTF2 or Chrome JSON. Calls that cross the edges of a part are clipped there.',
    )
    .addArgument(traceArgument())
    .requiredOption('-o, --output <OUT>', 'NAME.otf2, NAME.json, or a folder for traces.otf2')
    .addOption(fromOption())
    .addOption(toOption())
    .addOption(ranksOption())
    .option('--force', 'replace a trace of that name')
    .addOption(jsonOption())
    .action(async (path: string, options: Cut & { output: string; force?: boolean; json?: boolean }) => {
      const target = exportTarget(options.output, { force: options.force, inputs: [path] });
      const part = pathWithCut(path, cutOf(options));
      await withEngine(async ({ engine, onEvent, open }) => {
        await open([part]);
        await engine.convert(part, target, onEvent);
      });
      printReport({ path: target.path }, options, () => wrote(target.path));
    });
}

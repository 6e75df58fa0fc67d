import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { topDownReport } from '../../../shared/sections/hardware';
import { type HardwareOptions, hardwareOf, processorOption } from '../models/settings';
import { jsonOption, traceArgument, wholeNumber } from '../options';
import { printReport } from '../print-report';
import { withTrace } from '../with-trace';

export function define(command: Command): void {
  command
    .description("Split each function's pipeline slots as level 1 of the Top-Down method does.")
    .addArgument(traceArgument())
    .addOption(processorOption())
    .option('--top <N>', 'the number of functions in the table; JSON has all', wholeNumber(1), 20)
    .addOption(jsonOption())
    .action(async (path: string, options: HardwareOptions & { top: number }) => {
      const hardware = await hardwareOf(options);
      const { unavailable, processor, total, regions } = await withTrace(path, (trace) =>
        trace.query('topDown', hardware),
      );
      if (unavailable || !total) throw new InputError(unavailable ?? '');
      printReport({ processor, total, regions }, options, () => topDownReport(processor, total, regions, options.top));
    });
}

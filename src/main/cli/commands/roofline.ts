import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { coreFigures, rooflineFigures } from '../../../shared/models/hardware/figures';
import { rooflineReport } from '../../../shared/sections/hardware';
import { type HardwareOptions, hardwareOf, machineOption, processorOption, takeSettings } from '../models/settings';
import { jsonOption, traceArgument, wholeNumber } from '../options';
import { tell } from '../output';
import { printReport } from '../print-report';
import { withTrace } from '../with-trace';

const figures = { ...coreFigures, ...rooflineFigures };

export function define(command: Command): void {
  command
    .description("Compare each function's flop rate on one core with the highest rate that its memory traffic allows.")
    .addArgument(traceArgument())
    .addOption(machineOption())
    .addOption(processorOption());
  takeSettings(command, figures)
    .option('--top <N>', 'the number of functions in the table; JSON has all', wholeNumber(1), 20)
    .addOption(jsonOption())
    .action(async (path: string, options: HardwareOptions & { top: number }) => {
      const hardware = await hardwareOf(options, figures);
      const { unavailable, ...result } = await withTrace(path, (trace) => trace.query('roofline', hardware));
      if (unavailable) throw new InputError(unavailable);
      for (const note of result.notes) tell(note);
      printReport(result, options, () => rooflineReport(result, options.top));
    });
}

import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { slotUses } from '../../../shared/models/counters/processors';
import { orMissing } from '../../../shared/models/format-value';
import { slotUseLabels } from '../../../shared/models/hardware/top-down';
import { formatSeconds, formatShare } from '../../../shared/text/format';
import { type HardwareOptions, hardwareOf, processorOption } from '../models/settings';
import { jsonOption, traceArgument, wholeNumber } from '../options';
import { printResult, table } from '../output';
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
      printResult({ processor, total, regions }, options, () => [
        `Formulas for ${processor}`,
        ...table(
          [total, ...regions.slice(0, options.top)],
          [
            { title: 'Time', cell: ({ seconds }) => formatSeconds(seconds) },
            ...slotUses
              .filter((use) => total[use] !== null)
              .map((use) => ({
                title: slotUseLabels[use],
                cell: (row: typeof total) => orMissing(row[use], formatShare),
              })),
            { title: 'Function', cell: ({ name }) => name, align: 'left' },
          ],
        ),
      ]);
    });
}

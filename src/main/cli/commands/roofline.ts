import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { formatRate, orMissing } from '../../../shared/models/format-value';
import { coreFigures, rooflineFigures } from '../../../shared/models/hardware/figures';
import { describeCeiling } from '../../../shared/models/hardware/roofline';
import { formatNumber, formatSeconds, formatShare } from '../../../shared/text/format';
import { type HardwareOptions, hardwareOf, machineOption, processorOption, takeSettings } from '../models/settings';
import { jsonOption, traceArgument, wholeNumber } from '../options';
import { printResult, table, tell } from '../output';
import { withTrace } from '../with-trace';

const figures = { ...coreFigures, ...rooflineFigures };
const flopRate = (rate: number) => formatRate(rate, 'flop');

export function define(command: Command): void {
  command
    .description("Set each function's flop rate on one core against what its memory traffic allows.")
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
      printResult(result, options, ({ roof, regions }) => [
        ...roof.ceilings.map((ceiling) => `${describeCeiling(ceiling)} for each core`),
        ...table(regions.slice(0, options.top), [
          { title: 'Time', cell: ({ seconds }) => formatSeconds(seconds) },
          { title: 'Flop/byte', cell: ({ intensity }) => orMissing(intensity, formatNumber) },
          { title: 'Reached', cell: ({ flopsPerSecond }) => flopRate(flopsPerSecond) },
          { title: 'Roof', cell: ({ attainable }) => orMissing(attainable, flopRate) },
          {
            title: 'Of roof',
            cell: ({ flopsPerSecond, attainable }) =>
              orMissing(attainable, (roof) => formatShare(flopsPerSecond / roof)),
          },
          { title: 'Limit', cell: ({ limit }) => limit ?? 'n/a', align: 'left' },
          { title: 'Function', cell: ({ name }) => name, align: 'left' },
        ]),
      ]);
    });
}

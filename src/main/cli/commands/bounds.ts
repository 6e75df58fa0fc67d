import type { Command } from 'commander';
import { orMissing } from '../../../shared/models/format-value';
import { describeGap, waterfallOf } from '../../../shared/models/hardware/bounds';
import { boundsFigures, coreFigures } from '../../../shared/models/hardware/figures';
import { formatSeconds } from '../../../shared/text/format';
import { type HardwareOptions, hardwareOf, machineOption, processorOption, takeSettings } from '../models/settings';
import { jsonOption, traceArgument } from '../options';
import { printResult, table, tell } from '../output';
import { paragraph } from '../report/layout';
import { withTrace } from '../with-trace';

const figures = { ...coreFigures, ...boundsFigures };

export function define(command: Command): void {
  command
    .description('Go from machine peak to the measured time, one idealisation at a time, and name the largest gap.')
    .addArgument(traceArgument())
    .addOption(machineOption())
    .addOption(processorOption());
  takeSettings(command, figures)
    .addOption(jsonOption())
    .action(async (path: string, options: HardwareOptions) => {
      const hardware = await hardwareOf(options, figures);
      const bounds = await withTrace(path, (trace) => trace.query('bounds', hardware));
      for (const warning of bounds.warnings) tell(warning);
      printResult(bounds, options, ({ largestGap, advice }) => [
        ...table(waterfallOf(bounds), [
          { title: 'Level', cell: ({ level }) => level, align: 'left' },
          { title: 'Adds', cell: ({ adds }) => adds, align: 'left' },
          { title: 'Time', cell: ({ seconds }) => orMissing(seconds, formatSeconds) },
          { title: 'Gap', cell: ({ gap }) => orMissing(gap, formatSeconds) },
          { title: 'Status', cell: ({ status, needs }) => status + (needs ? `: needs ${needs}` : ''), align: 'left' },
        ]),
        '',
        ...paragraph(`${describeGap(largestGap)} ${largestGap.remedy}`),
        ...paragraph(advice ?? ''),
      ]);
    });
}

import type { Command } from 'commander';
import { boundsFigures, coreFigures } from '../../../shared/models/hardware/figures';
import { boundsReport } from '../../../shared/sections/hardware';
import { type HardwareOptions, hardwareOf, machineOption, processorOption, takeSettings } from '../models/settings';
import { jsonOption, traceArgument } from '../options';
import { printReport } from '../print-report';
import { warn } from '../warnings';
import { withTrace } from '../with-trace';

const figures = { ...coreFigures, ...boundsFigures };

export function define(command: Command): void {
  command
    .description(
      'Start from the runtime at the peak speed of the machine, add one real limit after another up to the measured runtime, and name the limit that costs most.',
    )
    .addArgument(traceArgument())
    .addOption(machineOption())
    .addOption(processorOption());
  takeSettings(command, figures)
    .addOption(jsonOption())
    .action(async (path: string, options: HardwareOptions) => {
      const hardware = await hardwareOf(options, figures);
      const bounds = await withTrace(path, (trace) => trace.query('bounds', hardware), { analysis: {} });
      for (const warning of bounds.warnings) warn(warning);
      printReport(bounds, options, boundsReport);
    });
}

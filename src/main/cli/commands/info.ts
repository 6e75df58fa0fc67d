import type { Command } from 'commander';
import { infoReport } from '../../../shared/sections/trace-info';
import { jsonOption, traceArgument } from '../options';
import { printReport } from '../print-report';
import { withTrace } from '../with-trace';

export function define(command: Command): void {
  command
    .description('Say how large a trace is, and what in it is missing, damaged or repaired.')
    .addArgument(traceArgument())
    .addOption(jsonOption())
    .action(async (path: string, options: { json?: boolean }) => {
      const info = await withTrace(path, (trace) => trace.query('info', {}), { analysis: {}, inReport: !options.json });
      printReport(info, options, infoReport);
    });
}

import type { Command } from 'commander';
import { profileSection } from '../../../shared/sections/profile';
import {
  fromOption,
  jsonOption,
  ranksOption,
  type ScopeOptions,
  scopeOf,
  toOption,
  traceArgument,
  wholeNumber,
} from '../options';
import { printReport } from '../print-report';
import { withTrace } from '../with-trace';

export function define(command: Command): void {
  command
    .description('List the calls of each function and its time, summed over ranks and threads, costliest first.')
    .addArgument(traceArgument())
    .addOption(fromOption())
    .addOption(toOption())
    .addOption(ranksOption())
    .option('--top <N>', 'the number of functions in the table; JSON has all', wholeNumber(1), 40)
    .addOption(jsonOption())
    .action(async (path: string, options: ScopeOptions & { top: number; json?: boolean }) => {
      const profile = await withTrace(path, (trace, manifest) =>
        trace.query('functionProfile', scopeOf(options, manifest), { clockCorrection: false }),
      );
      const regions = profile.map(({ name, calls, inclusive, exclusive }) => ({ name, calls, inclusive, exclusive }));
      printReport({ regions }, options, () => [profileSection(regions, options.top)]);
    });
}

import type { Command } from 'commander';
import { sumOf } from '../../../shared/base/lists';
import type { RegionProfile } from '../../../shared/query/profile/function-profile';
import { formatCount, formatNumber, formatSeconds, formatShare } from '../../../shared/text/format';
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
import { printResult, table } from '../output';
import { withTrace } from '../with-trace';

type Region = Omit<RegionProfile, 'region'>;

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
      printResult({ regions }, options, () => describe(regions, options.top));
    });
}

function describe(regions: Region[], top: number): string[] {
  if (regions.length === 0) return ['No function was running in this part of the trace.'];
  const total = sumOf(regions, ({ exclusive }) => exclusive);
  const lines = table(regions.slice(0, top), [
    { title: 'Exclusive', cell: ({ exclusive }) => formatSeconds(exclusive) },
    { title: 'Share', cell: ({ exclusive }) => formatShare(total && exclusive / total) },
    { title: 'Inclusive', cell: ({ inclusive }) => formatSeconds(inclusive) },
    { title: 'Calls', cell: ({ calls }) => formatNumber(calls) },
    { title: 'Function', cell: ({ name }) => name, align: 'left' },
  ]);
  if (regions.length > top) lines.push(`and ${formatCount(regions.length - top, 'more function')} (see --top)`);
  return lines;
}

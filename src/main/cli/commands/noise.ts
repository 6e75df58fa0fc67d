import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { recordingAdvice } from '../../../shared/models/counters/processors';
import { measureNoise } from '../../../shared/models/noise';
import { formatShare } from '../../../shared/text/format';
import { loadMeasurements, type SeriesOptions, takeMeasurements } from '../models/series-input';
import { jsonOption } from '../options';
import { printResult, table } from '../output';
import { paragraph } from '../report/layout';

export function define(command: Command): void {
  takeMeasurements(command)
    .description('Show how far each metric deviates from its mean over repeated runs, and which resist noise.')
    .addOption(jsonOption())
    .action(async (paths: string[], options: SeriesOptions & { json?: boolean }) => {
      const { unavailable, metrics, hasCounters } = measureNoise(await loadMeasurements(paths, options));
      if (unavailable) throw new InputError(unavailable);
      printResult({ metrics }, options, () => [
        ...table(metrics, [
          { title: 'Metric', cell: ({ metric }) => metric, align: 'left' },
          { title: 'Median', cell: ({ median }) => formatShare(median) },
          { title: '95% below', cell: ({ percentile95 }) => formatShare(percentile95) },
          { title: 'Largest', cell: ({ largest }) => formatShare(largest) },
          { title: 'Resists noise', cell: ({ resilient }) => (resilient ? 'yes' : 'no') },
          { title: 'Noisiest function', cell: ({ noisiest }) => noisiest ?? 'none', align: 'left' },
        ]),
        ...(hasCounters ? [] : ['', ...paragraph(recordingAdvice.noise)]),
      ]);
    });
}

import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { measureNoise } from '../../../shared/models/noise';
import { noiseReport } from '../../../shared/sections/noise';
import { loadMeasurements, type SeriesOptions, takeMeasurements } from '../models/series-input';
import { jsonOption } from '../options';
import { printReport } from '../print-report';

export function define(command: Command): void {
  takeMeasurements(command)
    .description('Show how far each metric deviates from its mean over repeated runs, and which resist noise.')
    .addOption(jsonOption())
    .action(async (paths: string[], options: SeriesOptions & { json?: boolean }) => {
      const { unavailable, metrics, hasCounters } = measureNoise(await loadMeasurements(paths, options));
      if (unavailable) throw new InputError(unavailable);
      printReport({ metrics }, options, () => noiseReport(metrics, hasCounters));
    });
}

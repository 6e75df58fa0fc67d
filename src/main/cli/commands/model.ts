import type { Command } from 'commander';
import { type Parameters, parseParameters } from '../../../shared/models/inputs/run-parameters';
import { fitModels } from '../../../shared/models/scaling/models';
import { scalingReport } from '../../../shared/sections/scaling-models';
import { loadMeasurements, type SeriesOptions, takeMeasurements } from '../models/series-input';
import { jsonOption, optionParser, wholeNumber } from '../options';
import { printReport } from '../print-report';
import { warn } from '../warnings';

interface Options extends SeriesOptions {
  predict?: Parameters;
  prior?: string | false;
  median?: boolean;
  top: number;
  json?: boolean;
}

export function define(command: Command): void {
  takeMeasurements(command)
    .description('Find how each function scales over a series of runs, and rank what will dominate at a larger scale.')
    .option(
      '--predict <NAME=N>',
      'the scale to predict, such as p=1024 or p=64,n=1e6; by default 4 times the largest run',
      (text, earlier?: Parameters) => ({ ...earlier, ...optionParser(parseParameters)(text) }),
    )
    .option('--prior <METRIC>', "give the models of time the shape of this metric's models, even if no run is repeated")
    .option('--no-prior', 'never take the shape of a model from a metric that resists noise')
    .option('--median', 'use the median of repeated runs, not their mean')
    .option('--top <N>', 'the number of functions for each metric; JSON has all', wholeNumber(1), 12)
    .addOption(jsonOption())
    .action(async (paths: string[], options: Options) => {
      const { predict: at, median, prior } = options;
      const result = fitModels(await loadMeasurements(paths, options), {
        at,
        median,
        prior: prior === false ? null : prior,
      });
      for (const warning of result.warnings) warn(warning);
      printReport(result, options, () => scalingReport(result, options.top));
    });
}

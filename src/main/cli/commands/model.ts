import type { Command } from 'commander';
import { groupBy } from '../../../shared/base/lists';
import { formatValue, orMissing } from '../../../shared/models/format-value';
import { describeParameters, type Parameters, parseParameters } from '../../../shared/models/inputs/run-parameters';
import { fitModels, type ScalingModel, type ScalingModels } from '../../../shared/models/scaling/models';
import { formatCount, formatShare } from '../../../shared/text/format';
import { loadMeasurements, type SeriesOptions, takeMeasurements } from '../models/series-input';
import { jsonOption, optionParser, wholeNumber } from '../options';
import { printResult, table, tell } from '../output';
import { section } from '../report/layout';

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
    .option('--prior <METRIC>', "take the shape of time's models from this metric, even without repetitions")
    .option('--no-prior', 'never take the shape of a model from a metric that resists noise')
    .option('--median', 'sum up repetitions by their median, not their mean')
    .option('--top <N>', 'the number of functions for each metric; JSON has all', wholeNumber(1), 12)
    .addOption(jsonOption())
    .action(async (paths: string[], options: Options) => {
      const { predict: at, median, prior } = options;
      const result = fitModels(await loadMeasurements(paths, options), {
        at,
        median,
        prior: prior === false ? null : prior,
      });
      result.warnings.forEach(tell);
      printResult(result, options, () => describe(result, options.top));
    });
}

function describe({ models, at }: ScalingModels, top: number): string[] {
  if (models.length === 0) return ['All values are zero.'];
  const value =
    ({ unit }: ScalingModel) =>
    (number: number) =>
      formatValue(number, unit);
  return groupBy(models, ({ metric }) => metric)
    .flatMap((ofMetric) => {
      const lines = table(ofMetric.slice(0, top), [
        { title: 'Predicted', cell: (model) => orMissing(model.prediction, value(model)) },
        { title: 'Interval', cell: (model) => model.interval?.map(value(model)).join(' to ') ?? 'n/a' },
        { title: 'Share', cell: ({ share }) => orMissing(share, formatShare) },
        { title: 'Now', cell: ({ measuredShare }) => orMissing(measuredShare, formatShare) },
        { title: 'Error', cell: ({ error }) => `${(100 * error).toFixed(1)}%` },
        {
          title: 'Model',
          cell: ({ formula, prior }) => formula + (prior ? ` (shape of ${prior})` : ''),
          align: 'left',
        },
        { title: 'Function', cell: ({ region }) => region, align: 'left' },
      ]);
      if (ofMetric.length > top) lines.push(`and ${formatCount(ofMetric.length - top, 'more function')} (see --top)`);
      const [{ metric, unit }] = ofMetric;
      return section(`${metric}${unit && ` (${unit})`} at ${describeParameters(at)}`, lines);
    })
    .slice(1);
}

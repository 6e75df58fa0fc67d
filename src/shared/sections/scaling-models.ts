import { groupBy } from '../base/lists';
import { formatValue } from '../models/format-value';
import { describeParameters } from '../models/inputs/run-parameters';
import type { ScalingModel, ScalingModels } from '../models/scaling/models';
import { type Report, table, text } from '../report/report';
import type { Column, Table } from '../report/table';
import { functionColumn } from './columns';

const shareColumn = (title: string, key: 'share' | 'measuredShare' | 'error', hint: string): Column<ScalingModel> => ({
  title,
  value: (model) => model[key],
  unit: 'share',
  width: 68,
  hint,
});

const columns: Column<ScalingModel>[] = [
  { ...functionColumn(({ region }) => region), least: 100 },
  {
    title: 'Model',
    value: ({ formula }) => formula,
    text: ({ formula, prior }) => formula + (prior ? ` (shape from ${prior})` : ''),
    least: 190,
  },
  {
    title: 'Predicted',
    value: ({ prediction }) => prediction,
    text: ({ prediction, unit }) => formatValue(prediction ?? 0, unit),
    unit: 'number',
    bar: true,
    least: 88,
  },
  shareColumn('Share', 'share', 'Its share of the total of all functions, at the predicted scale'),
  shareColumn('Now', 'measuredShare', 'Its share in the largest measured run'),
  {
    ...shareColumn('Error', 'error', 'How far the model is from the measurements'),
    text: ({ error }) => `${(100 * error).toFixed(1)}%`,
  },
  {
    title: 'Interval',
    value: ({ interval, unit }) => interval?.map((end) => formatValue(end, unit)).join(' to ') ?? null,
    hint: 'The range in which the prediction is likely to lie',
  },
];

/** The models of one metric. */
export function scalingTable(rows: readonly ScalingModel[]): Table<ScalingModel> {
  return { label: 'Scaling models', rows, columns, empty: 'All values of this metric are zero.' };
}

/** What `model` prints. */
export function scalingReport({ models, at }: ScalingModels, top: number): Report {
  if (models.length === 0) return [{ blocks: [text('All values are zero.')] }];
  return groupBy(models, ({ metric }) => metric).map((ofMetric) => {
    const [{ metric, unit }] = ofMetric;
    return {
      title: `${metric}${unit && ` (${unit})`}, predicted for ${describeParameters(at)}`,
      blocks: [table(scalingTable(ofMetric), top)],
    };
  });
}

import { useMemo } from 'react';
import { describeParameters, parseParameters } from '../../../../shared/models/inputs/run-parameters';
import type { ModelOptions, ScalingModels } from '../../../../shared/models/scaling/models';
import { scaleOf } from '../../../../shared/models/scaling/parameters';
import { type Aggregate, aggregates } from '../../../../shared/models/series/series';
import { withoutColumns } from '../../../../shared/report/table';
import { scalingTable } from '../../../../shared/sections/scaling-models';
import { Select, TextField } from '../../../ui/controls';
import { DataTable } from '../../../ui/data-table';
import { Answered } from '../../../ui/empty';
import { usePanelState } from '../../../ui/use-panel-state';
import { runTask, useAnswer } from '../../../ui/use-query';
import { keep, useKept } from '../parts/kept';
import { Notes } from '../parts/parts';
import { FitChart } from './fit-chart';
import { useMeasurementsFile } from './measurements-file';
import type { SeriesMeasurements } from './use-series';
import { NeedsRuns, WithMeasurements } from './with-measurements';

export default function Scaling() {
  // What was chosen for some parameters means nothing for others.
  return <WithMeasurements>{(series) => <Models key={shapeOf(series)} series={series} />}</WithMeasurements>;
}

function shapeOf({ measurements: { parameters, runs, metrics } }: SeriesMeasurements): string {
  const varying = parameters.filter((_, axis) => runs.some((run) => run[axis] !== runs[0][axis]));
  return JSON.stringify([varying, metrics.map(({ name }) => name)]);
}

function Models({ series }: { series: SeriesMeasurements }) {
  const [options, setOptions] = usePanelState<ModelOptions>(`options for ${shapeOf(series)}`, {});
  const answer = useAnswer(JSON.stringify([series.key, options]), async (signal) => ({
    series,
    options,
    fitted: await runTask([], 'scalingModels', { measurements: series.measurements, ...options }, signal),
  }));
  if (answer.error) return <NeedsRuns>{answer.error}</NeedsRuns>;
  return <Answered answer={answer}>{(data) => <Ranking {...data} onChange={setOptions} />}</Answered>;
}

interface RankingProps {
  series: SeriesMeasurements;
  options: ModelOptions;
  fitted: ScalingModels;
  onChange(options: ModelOptions): void;
}

function Ranking({ series: { measurements, warnings }, options, fitted, onChange }: RankingProps) {
  const aggregate = useKept((kept) => kept.seriesAggregate);
  const file = useMeasurementsFile((state) => state.file);
  const [metric, setMetric] = usePanelState(
    'metric',
    fitted.models[0]?.metric,
    fitted.models.map((model) => model.metric),
  );
  const [region, setRegion] = usePanelState<string | undefined>('function', undefined);
  const rows = useMemo(() => fitted.models.filter((model) => model.metric === metric), [fitted, metric]);
  const shown = rows.find((model) => model.region === region) ?? rows[0];
  const names = measurements.metrics.map(({ name }) => [name, name] as const);
  const priors = [undefined, null, ...names.map(([name]) => name)];
  const predictAt = (text: string) => {
    const at = text ? parseParameters(text) : undefined;
    scaleOf({ parameters: fitted.parameters, runs: [] }, at);
    onChange({ ...options, at });
  };
  return (
    <>
      <div className="split">
        <div className="fill model-wide">
          <DataTable
            {...withoutColumns(scalingTable(rows), 'Error', 'Interval')}
            rowKey={(model) => model.region}
            onRowClick={(model) => setRegion(model.region)}
          >
            <TextField label="Predict" value={describeParameters(fitted.at)} onChange={predictAt} />
            <Select<string> label="Metric" value={metric} options={names} onChange={setMetric} />
            <Select
              label="Prior"
              value={priors.indexOf(options.prior)}
              options={priors.map((prior, index) => [index, prior ?? (prior === null ? 'none' : 'auto')])}
              onChange={(index) => onChange({ ...options, prior: priors[index] })}
            />
            {!file && (
              <Select<Aggregate>
                label="Threads"
                value={aggregate}
                options={aggregates.map((name) => [name, name])}
                onChange={(chosen) => keep(() => ({ seriesAggregate: chosen }))}
              />
            )}
          </DataTable>
        </div>
        {shown && <FitChart measurements={measurements} options={options} model={shown} at={fitted.at} />}
      </div>
      <Notes warnings={[...warnings, ...fitted.warnings]} />
    </>
  );
}

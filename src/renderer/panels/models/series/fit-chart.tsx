import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { minOf } from '../../../../shared/base/lists';
import { formatValue } from '../../../../shared/models/format-value';
import type { Parameters } from '../../../../shared/models/inputs/run-parameters';
import type { Measurements } from '../../../../shared/models/measurements';
import { curvesOf } from '../../../../shared/models/scaling/curves';
import type { ModelOptions, ScalingModel } from '../../../../shared/models/scaling/models';
import { Chart } from '../../../ui/chart';
import { Name, Segmented } from '../../../ui/controls';
import { usePanelState } from '../../../ui/use-panel-state';
import { axis, seriesColour } from '../parts/parts';

interface FitChartProps {
  measurements: Measurements;
  options: ModelOptions;
  model: ScalingModel;
  at: Parameters;
}

/** Values that span more than this factor get a logarithmic axis. */
const WIDE = 50;

export function FitChart({ measurements, options, model, at }: FitChartProps) {
  const parameters = Object.keys(at);
  const [along, setAlong] = usePanelState('along', parameters[0], parameters);
  const curves = useMemo(() => {
    const region = measurements.regions.indexOf(model.region);
    const metric = measurements.metrics.findIndex(({ name }) => name === model.metric);
    return curvesOf(measurements, { region, metric, along }, options);
  }, [measurements, model, along, options]);

  const { unit, prediction, interval, error, prior } = model;
  const plot = useCallback((): Plot.PlotOptions => {
    const format = (value: number) => formatValue(value, unit);
    const values = curves.flatMap(({ measured, fitted }) => [...measured, ...fitted].map(({ value }) => value));
    const least = minOf(values);
    const isLog = least > 0 && values.some((value) => value > WIDE * least);
    const floor = isLog ? least : -Infinity;
    return {
      inset: 6,
      marginLeft: 64,
      marginTop: 4,
      marginRight: 36,
      x: { ...axis(along), type: 'log', base: 2, tickFormat: (value: number) => formatValue(value, '') },
      y: { ...axis(null), type: isLog ? 'log' : 'linear', zero: !isLog, grid: true, ticks: 4, tickFormat: format },
      marks: curves.flatMap(({ measured, fitted, isTarget }, index) => {
        const colour = seriesColour(index);
        const band = isTarget ? fitted : [];
        const target = isTarget && prediction !== null ? [{ x: at[along], value: prediction }] : [];
        const dots = {
          x: 'x',
          y: 'value',
          title: ({ x, value }: { x: number; value: number }) => `${along} = ${x}: ${format(value)}`,
        };
        return [
          Plot.areaY(band, {
            x: 'x',
            y1: ({ interval }) => interval && Math.max(floor, interval[0]),
            y2: ({ interval }) => interval?.[1],
            fill: colour,
            fillOpacity: 0.18,
          }),
          Plot.line(fitted, { x: 'x', y: 'value', stroke: colour }),
          Plot.dot(measured, { ...dots, fill: colour, r: 3, fillOpacity: 0.8 }),
          Plot.dot(target, { ...dots, stroke: colour, fill: 'var(--surface)', r: 4.5, symbol: 'diamond' }),
        ];
      }),
    };
  }, [curves, along, at, unit, prediction]);

  const facts = [
    interval && `Predicted ${interval.map((value) => formatValue(value, unit)).join(' to ')}`,
    `error ${(100 * error).toFixed(1)}%`,
    prior && `shape of ${prior}`,
  ];
  return (
    <div className="fill">
      <div className="model-caption">
        {parameters.length > 1 && (
          <Segmented<string>
            label="Along"
            value={along}
            options={parameters.map((name) => [name, name])}
            onChange={setAlong}
          />
        )}
        <Name>{`${model.region} = ${model.formula}`}</Name>
      </div>
      <div className="model-caption muted">
        <Name>{facts.filter(Boolean).join(' · ')}</Name>
      </div>
      <Chart
        label="Fit"
        plot={plot}
        legend={curves.flatMap(({ label }, index) => (label ? { label, colour: seriesColour(index) } : []))}
      />
    </div>
  );
}

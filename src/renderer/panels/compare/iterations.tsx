import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { type ErrorMeasure, errorMeasures } from '../../../shared/analysis/compare/iteration-errors';
import type { Comparison } from '../../../shared/query/compare/compare-runs';
import { formatChange } from '../../../shared/query/compare/wording';
import { NONE } from '../../../shared/trace/definitions';
import { Chart } from '../../ui/chart';
import { PanelBar, Select } from '../../ui/controls';
import { Empty } from '../../ui/empty';
import { binnedAxis, binnedRankAxis, HeatMap } from '../../ui/heat-map';
import { usePanelState } from '../../ui/use-panel-state';
import { useTrace } from '../../ui/use-trace';
import { countAxis } from '../waves/parts';
import { showIteration } from './actions';
import type { Pair } from './comparison';
import type { PageProps } from './page';

const measures = errorMeasures.map((measure) => [measure, measure] as const);

export function ErrorMap({ pair, comparison: { map, unavailable }, choice }: PageProps) {
  const [measure, setMeasure] = usePanelState<ErrorMeasure>('measure', 'duration');
  return (
    <>
      <PanelBar>
        {choice}
        {map && <Select<ErrorMeasure> label="Change of" value={measure} options={measures} onChange={setMeasure} />}
      </PanelBar>
      {map ? (
        <Cells pair={pair} map={map} measure={measure} />
      ) : (
        <Empty title="Not available">{unavailable.iterations}</Empty>
      )}
    </>
  );
}

function Cells({ pair, map, measure }: { pair: Pair; map: NonNullable<Comparison['map']>; measure: ErrorMeasure }) {
  const { columns, rows, count } = map;
  const { definitions, rankNumber } = useTrace(pair.sessions[0]);
  const { seconds, rank, iteration } = map.errors[measure];
  const x = useMemo(() => binnedAxis('Iteration', columns, count), [columns, count]);
  const y = useMemo(() => binnedRankAxis(definitions, rows), [definitions, rows]);
  return (
    <HeatMap
      label="Error by rank and iteration"
      values={seconds}
      x={x}
      y={y}
      scale="diverging"
      format={formatChange}
      describe={(column, row) => {
        const cell = row * columns + column;
        return rank[cell] !== NONE && `Rank ${rankNumber(rank[cell])}, iteration ${iteration[cell]}`;
      }}
      onPick={(column, row) => {
        const cell = row * columns + column;
        if (rank[cell] !== NONE) showIteration(pair, iteration[cell], rank[cell]);
      }}
    />
  );
}

type Point = NonNullable<Comparison['drift']>[number];

const legend = [
  { label: 'Average over the ranks', colour: 'var(--series-1)' },
  { label: 'From the least to the most', colour: 'var(--accent-soft)' },
];

export function Drift({ pair, comparison: { drift, unavailable }, choice }: PageProps) {
  const plot = useCallback(
    (): Plot.PlotOptions => ({
      marginLeft: 64,
      x: countAxis('Iteration'),
      y: { label: 'B is late by', labelArrow: 'none', tickFormat: formatChange, grid: true, nice: true },
      marks: [
        Plot.areaY(drift ?? [], { x: 'iteration', y1: 'least', y2: 'most', fill: legend[1].colour }),
        Plot.ruleY([0], { stroke: 'var(--border-strong)' }),
        Plot.lineY(drift ?? [], {
          x: 'iteration',
          y: 'mean',
          stroke: legend[0].colour,
          tip: 'x',
          title: ({ iteration, mean, least, most }: Point) =>
            `After iteration ${iteration}: ${formatChange(mean)}\nfrom ${formatChange(least)} to ${formatChange(most)}`,
        }),
      ],
    }),
    [drift],
  );
  return (
    <>
      <PanelBar>{choice}</PanelBar>
      {drift?.length ? (
        <Chart<Point>
          label="Accumulated drift"
          plot={plot}
          legend={legend}
          onPick={(_, point) => point && showIteration(pair, point.iteration)}
        />
      ) : (
        <Empty title="Not available">
          {unavailable.iterations ?? 'No iteration of A has a call that B makes too.'}
        </Empty>
      )}
    </>
  );
}

import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { clamp } from '../../../shared/base/numbers';
import type { QueryResult } from '../../../shared/query/registry/queries';
import { formatNumber, formatSeconds } from '../../../shared/text/format';
import { Chart } from '../../ui/chart';
import { PanelBar } from '../../ui/controls';
import { Answered } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showIteration } from './actions';
import { countAxis, Slider, secondsAxis, Unavailable } from './parts';

const LINE = 'var(--series-1)';
const MOST_POINTS = 2000;

/** The indexes to draw. Of a long series that is the highest of each stretch, so that no peak is lost. */
function peaksOf(values: Float64Array): number[] {
  const stretch = Math.ceil(values.length / MOST_POINTS);
  const peaks: number[] = [];
  for (const [index, value] of values.entries()) {
    const slot = Math.floor(index / stretch);
    if (slot === peaks.length || value > values[peaks[slot]]) peaks[slot] = index;
  }
  return peaks;
}

export default function Wavefront({ session }: PanelProps) {
  const [chosen, choose] = usePanelState<number | undefined>('iteration', undefined);
  return (
    <Answered answer={useQuery(session, 'wavefront', { iteration: chosen })}>
      {(data) => {
        if (data.unavailable) return <Unavailable>{data.unavailable}</Unavailable>;
        const { iteration, amplitudes } = data;
        return (
          <>
            <PanelBar>
              <Slider
                label="Iteration"
                value={chosen ?? iteration}
                least={0}
                most={amplitudes.length - 1}
                step={1}
                text={String(iteration)}
                onChange={choose}
              />
              <span className="spacer" />
              <span className="muted">
                The last rank starts it {formatNumber(amplitudes[iteration])} iterations after the first
              </span>
            </PanelBar>
            <Plots session={session} data={data} choose={choose} />
          </>
        );
      }}
    </Answered>
  );
}

function Plots({
  session,
  data,
  choose,
}: PanelProps & { data: QueryResult<'wavefront'>; choose(iteration: number): void }) {
  const { iteration, amplitudes, behind } = data;
  const { rankNumber } = useTrace(session);
  const plotFront = useCallback((): Plot.PlotOptions => {
    const ranks = peaksOf(behind);
    const place = { x: (rank: number) => rank, y: (rank: number) => behind[rank] };
    const title = (rank: number) => `Rank ${rankNumber(rank)}: ${formatSeconds(behind[rank])} after the first`;
    return {
      x: { ...countAxis('Rank'), tickFormat: (rank: number) => (rank in behind ? String(rankNumber(rank)) : '') },
      y: { ...secondsAxis(`Start of iteration ${iteration}, after the first rank`), zero: true, nice: true, ticks: 4 },
      marks: [
        Plot.line(ranks, { ...place, stroke: LINE, title, tip: true, z: null }),
        ranks.length <= 128 ? Plot.dot(ranks, { ...place, fill: LINE }) : null,
      ],
    };
  }, [behind, iteration, rankNumber]);
  const plotAmplitude = useCallback((): Plot.PlotOptions => {
    const title = (index: number) => `Iteration ${index}: ${formatNumber(amplitudes[index])} iterations apart`;
    return {
      x: countAxis('Iteration'),
      y: {
        label: 'First to last rank, in iterations',
        labelArrow: 'none',
        zero: true,
        nice: true,
        grid: true,
        ticks: 4,
      },
      marks: [
        Plot.ruleX([iteration], { stroke: 'var(--series-2)' }),
        Plot.line(peaksOf(amplitudes), {
          x: (index) => index,
          y: (index) => amplitudes[index],
          stroke: LINE,
          title,
          tip: true,
          z: null,
        }),
      ],
    };
  }, [amplitudes, iteration]);
  const within = (value: number, count: number) => clamp(Math.round(value), 0, count - 1);
  return (
    <div className="split">
      <Chart
        label="Computational wavefront"
        plot={plotFront}
        onPick={({ x }) => showIteration(session, within(x, behind.length), iteration)}
      />
      <Chart
        label="Wavefront amplitude"
        plot={plotAmplitude}
        onPick={({ x }) => choose(within(x, amplitudes.length))}
      />
    </div>
  );
}

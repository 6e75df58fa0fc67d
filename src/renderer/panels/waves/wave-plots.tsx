import * as Plot from '@observablehq/plot';
import { useMemo } from 'react';
import { formatNumber, formatSeconds } from '../../../shared/text/format';
import { Chart } from '../../ui/chart';
import { PanelBar } from '../../ui/controls';
import { usePalette } from '../../ui/use-palette';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { type ChosenWave, countAxis, secondsAxis, WithWave } from './parts';

const MOST_DOTS = 1500;
const REFERENCE = 'var(--series-6)';
const TOTAL = 'var(--series-3)';

export default function WavePlots({ session }: PanelProps) {
  return <WithWave session={session}>{(chosen) => <Plots {...chosen} />}</WithWave>;
}

function Plots({ session, wave, shape, controls }: ChosenWave) {
  const { seconds, rankNumber } = useTrace(session);
  const palette = usePalette(session);
  const { front, profile, origin } = shape;

  const { plotFront, plotAmplitude } = useMemo(() => {
    const stride = Math.ceil(front.length / MOST_DOTS);
    const dots = [...front.rank.keys()].filter((row) => row % stride === 0);
    const since = (time: number) => seconds(time - origin.start);
    const x = { ...countAxis('Hops from the origin'), domain: [0.5, profile.hops[profile.hops.length - 1] + 0.5] };
    const perHop = (ticks: number[], convert: (ticks: number) => number, stroke: string) =>
      Plot.line(profile.hops, { x: (hop) => hop, y: (_, index) => convert(ticks[index]), stroke });
    const perRank = (ticks: Float64Array, convert: (ticks: number) => number) =>
      Plot.dot(dots, {
        x: (row) => front.hop[row],
        y: (row) => convert(ticks[row]),
        fill: palette.wave,
        r: dots.length > 200 ? 1.5 : 3,
        title: (row) =>
          `Rank ${rankNumber(front.rank[row])}, hop ${front.hop[row]}: ${formatSeconds(convert(ticks[row]))}`,
        tip: true,
      });
    const predicted = profile.hops.map((hop) => [
      hop,
      since(profile.time[0]) + (hop - 1) / wave.predictedHopsPerSecond,
    ]);
    return {
      plotFront: (): Plot.PlotOptions => ({
        x,
        y: { ...secondsAxis('Arrival after the origin'), zero: true, ticks: 4 },
        marks: [
          Plot.line(predicted, { stroke: REFERENCE, strokeDasharray: '4 3' }),
          perHop(profile.time, since, palette.wave),
          perRank(front.time, since),
        ],
      }),
      plotAmplitude: (): Plot.PlotOptions => ({
        x,
        y: { ...secondsAxis('Amplitude'), zero: true, nice: true, ticks: 4 },
        marks: [
          Plot.ruleY([wave.amplitude], { stroke: REFERENCE, strokeDasharray: '4 3' }),
          perHop(profile.lag, seconds, TOTAL),
          perHop(profile.charge, seconds, palette.wave),
          perRank(front.charge, seconds),
        ],
      }),
    };
  }, [front, profile, origin, wave, palette, seconds]);

  const showWait = (_: unknown, row: number | null) => {
    if (row !== null)
      session.reveal({ range: { from: front.time[row], to: front.until[row] }, location: front.location[row] });
  };
  return (
    <>
      <PanelBar>{controls}</PanelBar>
      <div className="split">
        <Chart
          label="Front against distance"
          plot={plotFront}
          onPick={showWait}
          legend={[
            { label: `Measured, ${formatNumber(wave.hopsPerSecond)} hops/s`, colour: palette.wave },
            { label: `Predicted, ${formatNumber(wave.predictedHopsPerSecond)} hops/s`, colour: REFERENCE },
          ]}
        />
        <Chart
          label="Amplitude against distance"
          plot={plotAmplitude}
          onPick={showWait}
          legend={[
            { label: 'First wait', colour: palette.wave },
            { label: 'All waits', colour: TOTAL },
            { label: 'The delay', colour: REFERENCE },
          ]}
        />
      </div>
    </>
  );
}

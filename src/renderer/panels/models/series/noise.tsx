import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { recordingAdvice } from '../../../../shared/models/counters/processors';
import { type MetricNoise, NOISE_BIN, NOISE_BINS_EACH_SIDE } from '../../../../shared/models/noise';
import { colourOfNoise, noiseTable } from '../../../../shared/sections/noise';
import { formatShare } from '../../../../shared/text/format';
import { Chart } from '../../../ui/chart';
import { DataTable } from '../../../ui/data-table';
import { Answered } from '../../../ui/empty';
import { usePanelState } from '../../../ui/use-panel-state';
import { runTask, useAnswer } from '../../../ui/use-query';
import { axis, Notes } from '../parts/parts';
import type { SeriesMeasurements } from './use-series';
import { NeedsRuns, WithMeasurements } from './with-measurements';

const MOST_PLOTTED = 6;
const legend = [
  { label: 'Resists noise', colour: colourOfNoise(true) },
  { label: 'Noisy', colour: colourOfNoise(false) },
];

export default function Noise() {
  return <WithMeasurements>{(series) => <Report series={series} />}</WithMeasurements>;
}

function Report({ series: { measurements, warnings, key } }: { series: SeriesMeasurements }) {
  const answer = useAnswer(key, (signal) => runTask([], 'noise', { measurements }, signal));
  const [picked, setPicked] = usePanelState<string | undefined>('metric', undefined);
  return (
    <Answered answer={answer}>
      {({ unavailable, metrics, hasCounters }) =>
        unavailable ? (
          <NeedsRuns>{unavailable}</NeedsRuns>
        ) : (
          <>
            <div className="split">
              <DataTable {...noiseTable(metrics)} onRowClick={({ metric }) => setPicked(metric)} />
              <Distributions metrics={metrics} picked={picked} />
            </div>
            <Notes warnings={warnings} advice={!hasCounters && recordingAdvice.noise} />
          </>
        )
      }
    </Answered>
  );
}

/** The steadiest metrics, the noisiest, and the one that was picked. */
function Distributions({ metrics, picked }: { metrics: MetricNoise[]; picked?: string }) {
  const plot = useCallback((): Plot.PlotOptions => {
    const shown = metrics.filter(
      ({ metric }, index) => index < MOST_PLOTTED - 2 || index === metrics.length - 1 || metric === picked,
    );
    const bars = shown.flatMap((noise) => {
      const tallest = Math.max(...noise.histogram);
      return noise.histogram.map((share, bin) => ({
        metric: noise.metric,
        colour: colourOfNoise(noise.resilient),
        share,
        deviation: (bin - NOISE_BINS_EACH_SIDE) * NOISE_BIN,
        height: share / tallest,
      }));
    });
    return {
      marginLeft: 110,
      marginTop: 4,
      x: {
        ...axis('Deviation from the mean (the outer bars include all larger ones)'),
        tickFormat: formatShare,
        grid: true,
      },
      y: { axis: null },
      fy: { label: null, domain: shown.map(({ metric }) => metric), padding: 0.15 },
      color: { type: 'identity' },
      marks: [
        Plot.rectY(bars, {
          fy: 'metric',
          x1: ({ deviation }) => deviation - 0.45 * NOISE_BIN,
          x2: ({ deviation }) => deviation + 0.45 * NOISE_BIN,
          y: 'height',
          fill: 'colour',
          title: ({ share, deviation }) => `${formatShare(share)} deviates by about ${formatShare(deviation)}`,
        }),
        Plot.ruleY([0], { stroke: 'var(--border-strong)' }),
      ],
    };
  }, [metrics, picked]);
  return <Chart label="Deviations" plot={plot} legend={legend} />;
}

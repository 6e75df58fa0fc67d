import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { firstAtLeast } from '../../../../shared/base/sorted';
import { FRAMES, type PhaseSeries, type Recording } from '../../../../shared/models/oscillator/recording';
import { formatNumber, formatSeconds } from '../../../../shared/text/format';
import { Chart } from '../../../ui/chart';
import { HeatMap } from '../../../ui/heat-map';
import { secondsAxis } from '../../waves/parts';
import { axis } from '../parts/parts';

export interface Source {
  label: string;
  colour: string;
  recording: Recording;
}

const titles = {
  order: 'Order parameter',
  entropy: 'Entropy (nats)',
  gradient: 'Mean gradient (rad)',
  meanDifference: 'Mean pairwise difference (rad)',
  largestDifference: 'Largest difference (rad)',
  energy: 'Potential energy',
  leads: 'Phase by rank',
  gradients: 'Gradient by rank',
  pairs: 'Pairwise differences',
  histogram: 'Histogram of differences',
};

export type View = keyof typeof titles;
export const views = Object.entries(titles) as [View, string][];

interface ViewProps {
  sources: Source[];
  frame: number;
  onPick(frame: number): void;
}

const radians = (angle: number) => `${formatNumber(Math.round(angle * 1e6) / 1e6)} rad`;
const rankAxis = ({ shownRanks }: Recording, label = 'Rank') => ({
  label,
  cells: shownRanks.length,
  format: (cell: number) => String(shownRanks[cell] ?? ''),
});

export function ViewChart({ view, ...props }: ViewProps & { view: View }) {
  const { sources, frame, onPick } = props;
  if (view === 'histogram') return <Histogram {...props} />;
  if (view === 'pairs') return sources.map((source) => <Pairs key={source.label} source={source} frame={frame} />);
  if (view === 'leads' || view === 'gradients')
    return sources.map((source) => <ByRank key={source.label} source={source} view={view} onPick={onPick} />);
  return <OverTime {...props} view={view} />;
}

function OverTime({ sources, frame, onPick, view }: ViewProps & { view: keyof PhaseSeries & View }) {
  const { seconds } = sources[0].recording.series;
  const plot = useCallback(
    (): Plot.PlotOptions => ({
      marginTop: 6,
      marginBottom: 22,
      marginRight: 30,
      x: { ...secondsAxis(''), ticks: 6 },
      y: { ...axis(null), zero: true, grid: true, ticks: 4 },
      marks: [
        ...sources.map(({ colour, recording }) => Plot.lineY(recording.series[view], { x: seconds, stroke: colour })),
        Plot.ruleX([seconds[frame]], { stroke: 'var(--muted)' }),
      ],
    }),
    [sources, seconds, view, frame],
  );
  const legend = sources.length > 1 ? sources : [];
  return (
    <Chart
      label={titles[view]}
      plot={plot}
      legend={legend}
      onPick={({ x }) => onPick(Math.min(FRAMES, firstAtLeast(seconds, x)))}
    />
  );
}

function ByRank({
  source: { label, recording },
  view,
  onPick,
}: {
  source: Source;
  view: 'leads' | 'gradients';
  onPick(frame: number): void;
}) {
  const { shownRanks, series } = recording;
  const map = useMemo(() => {
    const frames = FRAMES + 1;
    const values = recording[view].map(
      (_, cell) => recording[view][(cell % frames) * shownRanks.length + Math.floor(cell / frames)],
    );
    const domain: [number, number] = [series.seconds[0], series.seconds[FRAMES]];
    return { values, x: { label, cells: frames, domain, format: formatSeconds }, y: rankAxis(recording) };
  }, [recording, view, label, shownRanks, series]);
  return (
    <HeatMap
      label={`${label}: ${titles[view]}`}
      {...map}
      format={radians}
      describe={(frame, row) => `Rank ${shownRanks[row]} at ${formatSeconds(series.seconds[frame])}`}
      onPick={onPick}
    />
  );
}

/** Row after row: how far each column's rank leads the row's. */
function differencesAt({ leads, shownRanks: { length } }: Recording, frame: number): Float32Array {
  const now = leads.subarray(frame * length, (frame + 1) * length);
  return new Float32Array(length * length).map((_, cell) => now[cell % length] - now[Math.floor(cell / length)]);
}

function Pairs({ source: { label, recording }, frame }: { source: Source; frame: number }) {
  const values = useMemo(() => differencesAt(recording, frame), [recording, frame]);
  const { shownRanks } = recording;
  return (
    <HeatMap
      label={`${label}: ${titles.pairs}`}
      values={values}
      x={rankAxis(recording, `${label}: lead of rank`)}
      y={rankAxis(recording, 'Over rank')}
      scale="diverging"
      format={radians}
      describe={(column, row) => `Rank ${shownRanks[column]} leads rank ${shownRanks[row]} by`}
    />
  );
}

const BINS = 40;

function Histogram({ sources, frame }: ViewProps) {
  const plot = useCallback((): Plot.PlotOptions => {
    // The axis is that of the whole run, so that it stands still while it plays.
    const width =
      Math.max(1e-3, ...sources.map(({ recording }) => Math.max(...recording.series.largestDifference))) / BINS;
    const marks = sources.map(({ colour, recording }) => {
      const count = recording.shownRanks.length;
      const shares = new Array<number>(BINS).fill(0);
      for (const [cell, difference] of differencesAt(recording, frame).entries())
        if (cell % count > cell / count)
          shares[Math.min(BINS - 1, Math.floor(Math.abs(difference) / width))] += 2 / count / (count - 1);
      return Plot.rectY(shares, {
        x1: (_, bin) => bin * width,
        x2: (_, bin) => (bin + 0.9) * width,
        y: (share) => share,
        fill: colour,
        fillOpacity: 0.65,
      });
    });
    return {
      x: axis('Difference between two ranks (rad)'),
      y: { ...axis('Pairs'), grid: true, ticks: 3, tickFormat: '%' },
      marks,
    };
  }, [sources, frame]);
  return <Chart label={titles.histogram} plot={plot} legend={sources.length > 1 ? sources : []} />;
}

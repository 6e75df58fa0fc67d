import * as Plot from '@observablehq/plot';
import { useCallback, useState } from 'react';
import { type Both, both, sides } from '../../../shared/analysis/compare/names';
import type { ComparedWave } from '../../../shared/query/compare/wave-pairs';
import { Chart } from '../../ui/chart';
import { type Column, DataTable } from '../../ui/data-table';
import { useQuery } from '../../ui/use-query';
import { traceFacts } from '../../ui/use-trace';
import { selectWave, showWave } from '../waves/actions';
import { countAxis, secondsAxis } from '../waves/parts';
import { showBoth } from './actions';
import type { PageProps } from './columns';
import type { Pair } from './comparison';

type Waves = Both<ComparedWave | null>;

interface Row {
  pair: number;
  side: 0 | 1;
  wave: ComparedWave;
  isAlone: boolean;
}

const legend = sides.map((side) => ({ label: 'AB'[side], colour: `var(--series-${side + 1})` }));

const columns: Column<Row>[] = [
  {
    title: 'Wave',
    width: 104,
    value: ({ pair, side, isAlone }) => `${pair + 1} ${isAlone ? 'only ' : ''}in ${'AB'[side]}`,
    colour: ({ side }) => legend[side].colour,
  },
  { title: 'Origin', unit: 'index', width: 62, value: ({ wave }) => wave.originRank },
  { title: 'Function', value: ({ wave }) => wave.originRegion },
  { title: 'Amplitude', unit: 'seconds', value: ({ wave }) => wave.amplitude },
  { title: 'Hops/s', unit: 'number', value: ({ wave }) => wave.hopsPerSecond },
  { title: 'Decay/hop', unit: 'seconds', value: ({ wave }) => wave.decayPerHop },
  { title: 'Ranks', unit: 'number', width: 62, value: ({ wave }) => wave.ranksReached },
  { title: 'Waiting', unit: 'seconds', value: ({ wave }) => wave.waiting },
];

function show(pair: Pair, [a, b]: Waves, { side, wave }: Row): void {
  if (!a || !b) {
    showWave(pair.sessions[side], wave.index, wave);
    return;
  }
  selectWave(pair.sessions[side], wave.index);
  showBoth(pair, {
    start: [a.start, b.start],
    seconds: [a.over - a.start, b.over - b.start],
    location: [a.location, b.location],
  });
}

export function WavePairs({ pair, comparison: { waves, unavailable }, choice }: PageProps) {
  const [chosen, choose] = useState(0);
  const rows = waves.flatMap((two, at) =>
    sides.flatMap((side): Row | [] => (two[side] ? { pair: at, side, wave: two[side], isAlone: !two[1 - side] } : [])),
  );
  const shown = waves[chosen] ?? waves[0];
  return (
    <div className="split">
      <div className="fill">
        <DataTable
          label="Waves of both runs"
          rows={rows}
          columns={columns}
          empty={unavailable.waves ?? 'Neither run has an idle wave.'}
          onRowClick={(row) => {
            choose(row.pair);
            show(pair, waves[row.pair], row);
          }}
        >
          {choice}
        </DataTable>
      </div>
      {shown && <Fronts pair={pair} waves={shown} />}
    </div>
  );
}

/** When each run's wave arrives at each distance. */
function Fronts({ pair: { sessions }, waves }: { pair: Pair; waves: Waves }) {
  const asked = both((side) => waves[side] && { wave: waves[side].index });
  const a = useQuery(sessions[0], 'waveShape', asked[0]).data;
  const b = useQuery(sessions[1], 'waveShape', asked[1]).data;
  const plot = useCallback(
    (): Plot.PlotOptions => ({
      x: countAxis('Hops from the origin'),
      y: { ...secondsAxis('Arrival after the origin'), zero: true, ticks: 4 },
      marks: [a, b].map((shape, side) => {
        if (!shape) return null;
        const { seconds } = traceFacts(sessions[side]);
        const points = shape.profile.hops.map((hop, at) => [hop, seconds(shape.profile.time[at] - shape.origin.start)]);
        // Dashes leave A's front in sight where the two agree.
        return Plot.line(points, {
          stroke: legend[side].colour,
          strokeWidth: 2,
          strokeDasharray: side ? '5 4' : undefined,
        });
      }),
    }),
    [a, b, sessions],
  );
  return (
    <div className="fill compare-aside">
      <Chart label="Fronts of both runs" plot={plot} legend={legend} />
    </div>
  );
}

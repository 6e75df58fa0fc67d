import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { type Both, both, sides } from '../../../shared/analysis/compare/names';
import type { ComparedWave } from '../../../shared/query/compare/wave-pairs';
import { colourOfRun, type WaveRow, wavePairsTable } from '../../../shared/sections/comparison-tables';
import { Chart } from '../../ui/chart';
import { DataTable } from '../../ui/data-table';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { traceFacts } from '../../ui/use-trace';
import { selectWave, showWave } from '../waves/actions';
import { countAxis, secondsAxis } from '../waves/parts';
import { showBoth } from './actions';
import type { Pair } from './comparison';
import type { PageProps } from './page';

type Waves = Both<ComparedWave | null>;

const legend = sides.map((side) => ({ label: 'AB'[side], colour: colourOfRun(side) }));

function show(pair: Pair, [a, b]: Waves, { side, wave }: WaveRow): void {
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

export function WavePairs({ pair, comparison, choice }: PageProps) {
  const [chosen, choose] = usePanelState('wave', 0);
  const { waves } = comparison;
  const shown = waves[chosen] ?? waves[0];
  return (
    <div className="split">
      <div className="fill">
        <DataTable
          {...wavePairsTable(comparison)}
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
  // One hop may span more ranks in one run, so along a chain or a ring the distance is in ranks.
  const isInRanks = waves.every((wave) => !wave || wave.ranksPerSecond !== null);
  const [stepOfA, stepOfB] = waves.map((wave) =>
    isInRanks && wave?.ranksPerSecond ? wave.ranksPerSecond / wave.hopsPerSecond : 1,
  );
  const plot = useCallback(
    (): Plot.PlotOptions => ({
      x: countAxis(`${isInRanks ? 'Ranks' : 'Hops'} from the origin`),
      y: { ...secondsAxis('Arrival after the origin'), zero: true, ticks: 4 },
      marks: [a, b].map((shape, side) => {
        if (!shape) return null;
        const { seconds } = traceFacts(sessions[side]);
        const points = shape.profile.hops.map((hop, at) => [
          hop * (side === 0 ? stepOfA : stepOfB),
          seconds(shape.profile.time[at] - shape.origin.start),
        ]);
        // Dashes leave A's front in sight where the two agree.
        return Plot.line(points, {
          stroke: legend[side].colour,
          strokeWidth: 2,
          strokeDasharray: side ? '5 4' : undefined,
        });
      }),
    }),
    [a, b, sessions, isInRanks, stepOfA, stepOfB],
  );
  return (
    <div className="fill compare-aside">
      <Chart label="Fronts of both runs" plot={plot} legend={legend} />
    </div>
  );
}

import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import type { IterationMeasure } from '../../../shared/analysis/iterations/measures';
import { InputError } from '../../../shared/base/input-error';
import type { QueryResult } from '../../../shared/query/registry/queries';
import { formatSeconds } from '../../../shared/text/format';
import { parseRanks } from '../../../shared/text/parse';
import type { Rank } from '../../../shared/trace/definitions';
import { ranksNumbered } from '../../../shared/trace/rank-numbers';
import { Chart } from '../../ui/chart';
import { PanelBar, Section, Segmented, TextField } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showIteration } from './actions';
import { secondsAxis, Unavailable } from './parts';
import { measureOptions } from './wording';

type Point = QueryResult<'phaseSpace'>['points'][number];

const [EARLY, LATE] = ['#4f8fdc', '#e08a1e'];

export default function PhaseSpace({ session }: PanelProps) {
  const { definitions, rankNumber } = useTrace(session);
  const [rank, setRank] = usePanelState('rank', 0, (rank) => rank in definitions.processes);
  const [measure, setMeasure] = usePanelState<IterationMeasure>('measure', 'communication');
  const answer = useQuery(session, 'phaseSpace', { rank, measure });
  const chooseRank = (text: string) => {
    const chosen = ranksNumbered(definitions, parseRanks(text));
    if (chosen.length > 1) throw new InputError('Give one rank.');
    setRank(chosen[0]);
  };
  return (
    <>
      <PanelBar>
        <Segmented<IterationMeasure> label="Measure" value={measure} options={measureOptions} onChange={setMeasure} />
        <TextField label="Rank" value={String(rankNumber(rank))} onChange={chooseRank} />
      </PanelBar>
      <Answered answer={answer}>
        {({ unavailable, points }) => {
          if (unavailable) return <Unavailable>{unavailable}</Unavailable>;
          if (points.length === 0) return <Empty>Rank {rankNumber(rank)} has no iterations.</Empty>;
          return (
            <div className="split">
              <Cloud session={session} rank={rank} points={points} />
              <div className="wave-aside">
                <Section title="How to read it">
                  <p className="muted">
                    Each dot shows the value of one iteration on one axis, and the value of the next iteration on the
                    other. A tight cloud on the diagonal means that the run is steady. Dots that move along the diagonal
                    mean a gradual change. Dots near the axes are single delays.
                  </p>
                </Section>
              </div>
            </div>
          );
        }}
      </Answered>
    </>
  );
}

function Cloud({ session, rank, points }: PanelProps & { rank: Rank; points: Point[] }) {
  const plot = useCallback((): Plot.PlotOptions => {
    const most = points.reduce((most, { value, next }) => Math.max(most, value, next), 0) * 1.05 || 1;
    const title = ({ iteration, value, next }: Point) =>
      `Iteration ${iteration}: ${formatSeconds(value)}, then ${formatSeconds(next)}`;
    return {
      inset: 6,
      x: { ...secondsAxis('One iteration'), domain: [0, most] },
      y: { ...secondsAxis('The next'), domain: [0, most], ticks: 4 },
      color: { type: 'linear', range: [EARLY, LATE] },
      marks: [
        Plot.line([0, most], { x: (end) => end, y: (end) => end, stroke: 'var(--border-strong)' }),
        Plot.dot(points, {
          x: 'value',
          y: 'next',
          fill: 'iteration',
          r: points.length > 500 ? 2 : 3.5,
          fillOpacity: 0.8,
          title,
          tip: true,
        }),
      ],
    };
  }, [points]);
  return (
    <Chart<Point>
      label="Phase space"
      plot={plot}
      legend={[
        { label: 'First iterations', colour: EARLY },
        { label: 'Last iterations', colour: LATE },
      ]}
      onPick={(_, point) => point && showIteration(session, rank, point.iteration)}
    />
  );
}

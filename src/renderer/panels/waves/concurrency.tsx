import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import type { QueryResult } from '../../../shared/query/registry/queries';
import { formatCount, formatNumber, formatSeconds, formatShare } from '../../../shared/text/format';
import { Chart } from '../../ui/chart';
import { Facts, PanelBar, Section, Select } from '../../ui/controls';
import { Answered } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { showIteration } from './actions';
import { countAxis, Unavailable } from './parts';

type Node = Extract<QueryResult<'concurrency'>, { unavailable: null }>;
type Point = Node['points'][number];

const [SAMPLE, MEDIAN, MODEL] = ['var(--series-1)', 'var(--series-2)', 'var(--series-6)'];

export default function Concurrency({ session }: PanelProps) {
  const [node, setNode] = usePanelState('node', 0);
  return (
    <Answered answer={useQuery(session, 'concurrency', { node })}>
      {(data) =>
        data.unavailable !== null ? (
          <Unavailable>{data.unavailable}</Unavailable>
        ) : (
          <>
            <PanelBar>
              <Select<number>
                label="Node"
                value={node}
                options={data.nodes.map((name, index) => [index, name])}
                onChange={setNode}
              />
              <span className="muted">{formatCount(data.ranks, 'rank')}</span>
            </PanelBar>
            <div className="split">
              <Speeds session={session} node={data} />
              <Verdict node={data} />
            </div>
          </>
        )
      }
    </Answered>
  );
}

function Speeds({ session, node: { points, levels, saturation, ranks } }: PanelProps & { node: Node }) {
  const { rankNumber } = useTrace(session);
  const plot = useCallback((): Plot.PlotOptions => {
    const title = (point: Point) =>
      `Rank ${rankNumber(point.rank)}, iteration ${point.iteration}: ${formatShare(point.speed)} with ${formatNumber(point.ranks)} ranks computing`;
    const fastest = levels.reduce((most, { speed }) => Math.max(most, speed), 1);
    return {
      x: { ...countAxis('Ranks of the node computing at once'), domain: [0.5, ranks + 0.5] },
      y: {
        label: "Speed relative to the rank's median",
        labelArrow: 'none',
        tickFormat: formatShare,
        domain: [0, 1.4 * fastest],
        clamp: true,
        grid: true,
        ticks: 4,
      },
      marks: [
        Plot.dot(points, { x: 'ranks', y: 'speed', fill: SAMPLE, fillOpacity: 0.45, r: 2, title, tip: true }),
        saturation && Plot.line(levels, { x: 'ranks', y: saturation.speeds, stroke: MODEL, strokeDasharray: '4 3' }),
        Plot.line(levels, { x: 'ranks', y: 'speed', stroke: MEDIAN, marker: 'dot' }),
      ],
    };
  }, [points, levels, saturation, ranks, rankNumber]);
  return (
    <Chart<Point>
      label="Speed against concurrency"
      plot={plot}
      legend={[
        { label: 'An iteration of a rank', colour: SAMPLE },
        { label: 'Median', colour: MEDIAN },
        ...(saturation
          ? [{ label: `Bandwidth saturated by ${formatCount(saturation.ranks, 'rank')}`, colour: MODEL }]
          : []),
      ]}
      onPick={(_, point) => point && showIteration(session, point.rank, point.iteration)}
    />
  );
}

function Verdict({ node: { desynchronisation: result, notCompared } }: { node: Node }) {
  return (
    <div className="wave-aside">
      <Section title="Desynchronisation">
        {!result && <p className="muted">{notCompared}</p>}
        {result?.contended === false && (
          <p>
            The ranks compute no faster when they take turns than when they all compute at once. So they do not seem to
            share a bottleneck, such as memory bandwidth.
          </p>
        )}
        {result?.contended && (
          <p>
            When the ranks are out of step, fewer of them compute at once, and each computes{' '}
            {formatShare(result.computeSpeedUp - 1)} faster. The node{' '}
            {result.gainedSeconds >= 0 ? 'gained' : 'still lost'}{' '}
            <strong>{formatSeconds(Math.abs(result.gainedSeconds))}</strong>.
          </p>
        )}
        {result && (
          <Facts
            facts={{
              'Iteration in step': formatSeconds(result.iterationSecondsInStep),
              'Out of step': formatSeconds(result.iterationSecondsOutOfStep),
              'Spent out of step': formatCount(Math.round(result.iterationsOutOfStep), 'iteration'),
            }}
          />
        )}
      </Section>
    </div>
  );
}

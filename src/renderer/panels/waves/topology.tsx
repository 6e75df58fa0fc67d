import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { useStore } from 'zustand';
import { sumOf } from '../../../shared/base/lists';
import { firstAbove } from '../../../shared/base/sorted';
import type { WaveShape } from '../../../shared/query/waves/wave-shape';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { NONE, type Rank } from '../../../shared/trace/definitions';
import { highestRankNumber, rankNumber } from '../../../shared/trace/rank-numbers';
import { Chart, type ChartPoint } from '../../ui/chart';
import { PanelBar } from '../../ui/controls';
import { usePalette } from '../../ui/use-palette';
import type { Size } from '../../ui/use-size';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { type ChosenWave, Slider, WithWave } from './parts';

const states = ['Not reached', 'Delayed', 'Waiting', 'Passed'] as const;
const [NOT_REACHED, DELAYED, WAITING, PASSED] = states.keys();
const MOST_SHAPES = 1500;
const LARGEST_CELL = 56;
const MARGIN = 8;

export default function Topology({ session }: PanelProps) {
  return <WithWave session={session}>{(chosen) => <Spread {...chosen} />}</WithWave>;
}

function describeLayout({ kind, sizes }: WaveShape['layout']): string {
  if (kind === 'line') return 'Ranks in a line';
  if (kind === 'hops') return 'Ranks by hops from the origin';
  return `${sizes.join(' × ')} grid, ${kind === 'grid' ? 'as the messages suggest' : 'as declared'}`;
}

function Spread({ session, shape, controls }: ChosenWave) {
  const { secondsAt, definitions } = useTrace(session);
  const palette = usePalette(session);
  const { front, origin, layout } = shape;
  const { cells, columns } = layout;
  const rows = cells.length / columns;

  const changes = useMemo(
    () => new Float64Array([origin.start, origin.end, ...front.time, ...front.until]).sort(),
    [origin, front],
  );
  const cursor = useStore(session.store, (state) => state.cursor) ?? front.time[front.length >> 1];
  // The picture only changes when some rank's state does.
  const moment = changes[firstAbove(changes, cursor) - 1] ?? -Infinity;
  const stateOfRank = useMemo(() => {
    const state = new Uint8Array(definitions.processes.length).fill(NOT_REACHED);
    if (moment >= origin.start) state[origin.rank] = moment < origin.end ? DELAYED : PASSED;
    for (let row = 0; row < front.length; row++)
      if (moment >= front.time[row]) state[front.rank[row]] = moment < front.until[row] ? WAITING : PASSED;
    return state;
  }, [definitions, origin, front, moment]);

  const colours = useMemo(() => ['#8c96a838', palette.waveFront, palette.wave, `${palette.wave}55`], [palette]);
  const plot = useCallback(
    ({ width, height }: Size): Plot.PlotOptions => {
      const side = Math.min(LARGEST_CELL, (width - 2 * MARGIN) / columns, (height - 2 * MARGIN) / rows);
      const [across, down] = [(width - side * columns) / 2, (height - side * rows) / 2];
      const filled = [...cells.keys()].filter((cell) => cells[cell] !== NONE);
      const x = (cell: number) => cell % columns;
      const y = (cell: number) => Math.floor(cell / columns);
      const stateOf = (cell: number) => stateOfRank[cells[cell]];
      const box = { x1: x, y1: y, x2: (cell: number) => x(cell) + 1, y2: (cell: number) => y(cell) + 1 };
      const inset = side > 8 ? 1 : 0;
      const labelled = filled.length <= MOST_SHAPES && side >= 6 + 7 * String(highestRankNumber(definitions)).length;
      return {
        marginLeft: across,
        marginRight: across,
        marginTop: down,
        marginBottom: down,
        x: { axis: null, domain: [0, columns] },
        y: { axis: null, domain: [rows, 0] },
        color: { type: 'ordinal', domain: [...states.keys()], range: colours },
        marks: [
          filled.length <= MOST_SHAPES
            ? Plot.rect(filled, { ...box, fill: stateOf, inset, r: 2 * inset })
            : Plot.raster(
                Array.from(cells, (rank) => stateOfRank[rank]),
                { width: columns, height: rows, imageRendering: 'pixelated' },
              ),
          Plot.rect([cells.indexOf(origin.rank)], {
            ...box,
            stroke: 'var(--text)',
            strokeWidth: 1.5,
            inset,
            r: 2 * inset,
          }),
          labelled
            ? Plot.text(filled, {
                x: (cell) => x(cell) + 0.5,
                y: (cell) => y(cell) + 0.5,
                text: (cell) => String(rankNumber(definitions, cells[cell])),
                fill: {
                  value: (cell) => ['var(--muted)', 'var(--surface)', 'var(--surface)', 'var(--text)'][stateOf(cell)],
                  scale: null,
                },
              })
            : null,
        ],
      };
    },
    [cells, columns, rows, stateOfRank, colours, origin, definitions],
  );

  const rankAt = ({ x, y }: ChartPoint): Rank =>
    x >= 0 && x < columns && y >= 0 && y < rows ? cells[Math.floor(y) * columns + Math.floor(x)] : NONE;
  const describe = (point: ChartPoint) => {
    const rank = rankAt(point);
    const row = front.rank.indexOf(rank);
    const name = `Rank ${rankNumber(definitions, rank)}`;
    if (row < 0) return rank !== NONE && `${name}: ${rank === origin.rank ? 'the origin' : 'never reached'}`;
    return `${name}: hop ${front.hop[row]}, reached at ${formatSeconds(secondsAt(front.time[row]))}`;
  };
  const show = (point: ChartPoint) => {
    if (rankAt(point) !== NONE) session.reveal({ location: definitions.processes[rankAt(point)].firstLocation });
  };
  const waiting = sumOf(stateOfRank, (state) => Number(state === WAITING));

  return (
    <>
      <PanelBar>
        {controls}
        <Slider
          label="Time"
          value={cursor}
          least={Math.floor(changes[0])}
          most={Math.ceil(changes[changes.length - 1])}
          step={(Math.ceil(changes[changes.length - 1]) - Math.floor(changes[0])) / 200}
          text={formatSeconds(secondsAt(cursor))}
          onChange={(time) => session.store.setState({ cursor: time })}
        />
        <span className="spacer" />
        <span className="muted">
          {formatCount(waiting, 'rank')} waiting · {describeLayout(layout)}
        </span>
      </PanelBar>
      <Chart
        label="Topology"
        plot={plot}
        legend={states.map((label, state) => ({ label, colour: colours[state] }))}
        describe={describe}
        onPick={show}
      />
    </>
  );
}

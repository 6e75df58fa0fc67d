import * as Plot from '@observablehq/plot';
import { type ReactNode, useCallback } from 'react';
import type { Definitions } from '../../shared/trace/definitions';
import { rankNumber } from '../../shared/trace/rank-numbers';
import { Chart, type ChartPoint } from './chart';
import { svgElement } from './chart-export';
import { useTheme } from './theme';
import type { Size } from './use-size';

export interface HeatAxis {
  label: string;
  cells: number;
  /** The outer edges of a continuous axis, such as time. Without it, ticks count the cells. */
  domain?: [number, number];
  /** Labels a tick: a value of the domain, or else a cell's index. */
  format?(value: number): string;
}

/** For `count` things that share fewer cells. */
export const binnedAxis = (label: string, cells: number, count: number): HeatAxis =>
  cells === count ? { label, cells } : { label, cells, domain: [-0.5, count - 0.5], format: String };

/** All ranks of a trace, in so many cells. */
export function binnedRankAxis(definitions: Definitions, cells: number): HeatAxis {
  const format = (rank: number) => String(rankNumber(definitions, rank));
  return { ...binnedAxis('Rank', cells, definitions.processes.length), format };
}

interface HeatMapProps {
  label: string;
  /** Row after row, from the top. NaN leaves a cell blank. */
  values: ArrayLike<number>;
  x: HeatAxis;
  y: HeatAxis;
  /** Gives a value its unit. */
  format(value: number): string;
  /** `linear` spans the values, `sqrt` starts at zero, and `diverging` is centred on it. */
  scale?: 'linear' | 'sqrt' | 'diverging';
  /** Says which cell the pointer is on. Its value is shown below. */
  describe(column: number, row: number): ReactNode;
  onPick?(column: number, row: number): void;
}

const margins = { marginTop: 22, marginRight: 92, marginBottom: 34, marginLeft: 56 };
const ramps = {
  light: { sequential: ['#e8eef8', '#8db8e0', '#4a72c0', '#3b2683'], diverging: ['#2166ac', '#f1f2f4', '#b2182b'] },
  dark: { sequential: ['#232c45', '#35649f', '#4fb0b8', '#f2ee9a'], diverging: ['#62aef5', '#282c35', '#f57a6a'] },
};

const domainOf = (axis: HeatAxis) => axis.domain ?? [-0.5, axis.cells - 0.5];

function cellAt(axis: HeatAxis, value: number): number | null {
  const [from, to] = domainOf(axis);
  const cell = Math.floor(((value - from) / (to - from)) * axis.cells);
  return cell >= 0 && cell < axis.cells ? cell : null;
}

function scaleOf(axis: HeatAxis, tickCount: number): Plot.ScaleOptions {
  const ticks = Math.max(2, Math.floor(tickCount));
  const tickFormat = axis.format ?? (axis.domain ? undefined : String);
  return {
    label: axis.label,
    labelArrow: 'none',
    domain: domainOf(axis),
    tickFormat,
    ticks: axis.domain ? ticks : Math.min(ticks, axis.cells),
  };
}

/** Where cells share a pixel, the most extreme one shows, so that a lone hot cell is never lost. */
function fitCells(values: ArrayLike<number>, columns: number, rows: number, room: Size) {
  const width = Math.max(1, Math.min(columns, room.width));
  const height = Math.max(1, Math.min(rows, room.height));
  const pixels = new Float64Array(width * height).fill(Number.NaN);
  let [least, most] = [Infinity, -Infinity];
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) {
      const value = values[row * columns + column];
      if (!Number.isFinite(value)) continue;
      const pixel = Math.floor((row * height) / rows) * width + Math.floor((column * width) / columns);
      if (!(Math.abs(pixels[pixel]) >= Math.abs(value))) pixels[pixel] = value;
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  return least <= most ? { pixels, width, height, least, most } : { pixels, width, height, least: 0, most: 0 };
}

function colourDomain(scale: HeatMapProps['scale'], least: number, most: number): [number, number] {
  const reach = Math.max(-least, most) || 1;
  if (scale === 'diverging') return [-reach, reach];
  if (scale === 'linear' && least < most) return [least, most];
  return least < 0 ? [least, Math.max(0, most)] : [0, reach];
}

function colourBar(least: number, most: number, format: HeatMapProps['format']): Plot.RenderFunction {
  const bands = 48;
  return (_index, scales, _values, { width, height, marginTop, marginRight, marginBottom }) => {
    const x = width - marginRight + 10;
    const length = height - marginTop - marginBottom;
    const valueAt = (share: number) => most - (most - least) * share;
    const swatches = Array.from({ length: bands }, (_, band) => {
      const fill = scales.color?.(valueAt(band / (bands - 1)));
      return svgElement('rect', {
        x,
        y: marginTop + (length * band) / bands,
        width: 10,
        height: length / bands + 0.5,
        fill,
      });
    });
    const labels = [0, 0.5, 1].map((share) =>
      svgElement('text', { x: x + 15, y: marginTop + 8 + (length - 9) * share }, format(valueAt(share))),
    );
    return svgElement('g', { 'text-anchor': 'start', 'aria-label': 'colour legend' }, ...swatches, ...labels);
  };
}

/** A grid of values as colours, with axes and a colour legend. It fills the room it is given. */
export function HeatMap({ label, values, x, y, format, scale = 'linear', describe, onPick }: HeatMapProps) {
  const theme = useTheme();
  const plot = useCallback(
    (size: Size): Plot.PlotOptions => {
      const room = {
        width: size.width - margins.marginLeft - margins.marginRight,
        height: size.height - margins.marginTop - margins.marginBottom,
      };
      const { pixels, width, height, least, most } = fitCells(values, x.cells, y.cells, room);
      const [low, high] = colourDomain(scale, least, most);
      const [[x1, x2], [y1, y2]] = [domainOf(x), domainOf(y)];
      return {
        ...margins,
        x: scaleOf(x, room.width / 100),
        y: { ...scaleOf(y, room.height / 28), reverse: true },
        color: {
          type: scale === 'sqrt' ? 'sqrt' : 'linear',
          domain: [low, high],
          range: ramps[theme][scale === 'diverging' ? 'diverging' : 'sequential'],
          interpolate: 'lab',
        },
        marks: [
          Plot.raster(pixels, { width, height, x1, x2, y1, y2, imageRendering: 'pixelated' }),
          Plot.frame({ stroke: 'var(--border)' }),
          colourBar(low, high, format),
        ],
      };
    },
    [values, x, y, format, scale, theme],
  );
  const atCell =
    <Result,>(action: (column: number, row: number) => Result) =>
    (point: ChartPoint) => {
      const [column, row] = [cellAt(x, point.x), cellAt(y, point.y)];
      return column === null || row === null ? null : action(column, row);
    };
  const tooltip = (column: number, row: number) => {
    const value = values[row * x.cells + column];
    return (
      <>
        <div className="muted">{describe(column, row)}</div>
        <strong>{Number.isFinite(value) ? format(value) : 'No data'}</strong>
      </>
    );
  };
  return <Chart label={label} plot={plot} describe={atCell(tooltip)} onPick={onPick && atCell(onPick)} />;
}

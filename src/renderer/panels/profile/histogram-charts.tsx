import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { maxBy, sumOf } from '../../../shared/base/lists';
import { firstAbove } from '../../../shared/base/sorted';
import type { Histogram } from '../../../shared/query/profile/histogram';
import { formatCount, formatNumber } from '../../../shared/text/format';
import type { Session } from '../../store/session';
import { Chart } from '../../ui/chart';
import { HeatMap } from '../../ui/heat-map';
import type { Size } from '../../ui/use-size';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToCall } from './leads';
import { nameRanks, rankAxis, roundValues } from './parts';

interface HistogramProps extends PanelProps {
  data: Histogram;
  /** What is measured. */
  label: string;
  format(value: number): string;
}

const formatCalls = (calls: number) => formatCount(calls, 'call');

/** The map colours logarithms, or a lone call would be too faint to see. */
const formatLogOfCalls = (logarithm: number) => formatCalls(Math.round(Math.expm1(logarithm)));

function leadToCell(session: Session, { counts, examples }: Histogram, cell: number): void {
  const { location, from, to, depth } = examples;
  if (counts[cell] > 0)
    leadToCall(session, { location: location[cell], from: from[cell], to: to[cell], depth: depth[cell] });
}

/** The bins of all ranks together, each with the cell that holds its largest call. */
function barsOf({ rows, edges, counts, largest }: Histogram) {
  const bins = edges.length - 1;
  // Calls that are all alike have one bin of no width.
  const margin = edges[0] === edges[bins] ? Math.abs(edges[0]) / 100 || 1 : 0;
  return edges.slice(1).map((to, bin) => {
    const cells = rows.map((_, row) => row * bins + bin);
    const calls = sumOf(cells, (cell) => counts[cell]);
    return {
      from: edges[bin] - margin,
      to: to + margin,
      calls,
      cell: maxBy(cells, (cell) => largest[cell]),
    };
  });
}

export function HistogramBars({ session, data, label, format, colour }: HistogramProps & { colour: string }) {
  const bars = useMemo(() => barsOf(data), [data]);
  const plot = useCallback(
    ({ width }: Size): Plot.PlotOptions => {
      const highest = bars.reduce((most, { calls }) => Math.max(most, calls), 0);
      const powers = Array.from({ length: Math.floor(Math.log10(highest)) + 1 }, (_, power) => 10 ** power);
      const [from, to] = [bars[0].from, bars[bars.length - 1].to];
      // Labels have three digits, and closer ticks would read the same.
      const distinct = (to - from) / 10 ** (Math.floor(Math.log10(Math.max(-from, to))) - 2);
      const linearTicks = Math.max(1, Math.min(width / 110, bars.length * 2, distinct));
      return {
        marginTop: 22,
        marginLeft: 72,
        marginRight: 36,
        x: { type: data.logarithmic ? 'log' : 'linear', domain: [from, to] },
        // A lone outlier is what people look for, and beside a million calls it would have no height.
        y: {
          type: 'log',
          domain: [0.5, Math.max(2, highest)],
          ticks: powers,
          tickFormat: formatNumber,
          grid: true,
          label: 'Calls',
          labelArrow: 'none',
        },
        marks: [
          Plot.axisX({
            ticks: data.logarithmic ? roundValues(from, to, width / 80) : linearTicks,
            text: format,
            label,
            labelArrow: 'none',
          }),
          Plot.rect(
            bars.filter(({ calls }) => calls > 0),
            { x1: 'from', x2: 'to', y1: 0.5, y2: 'calls', fill: colour, insetRight: 1 },
          ),
          Plot.ruleX([data.mean], { stroke: 'var(--text)', strokeDasharray: '3 3' }),
          Plot.text([data.mean], {
            x: Plot.identity,
            text: () => 'mean',
            frameAnchor: 'top',
            lineAnchor: 'bottom',
            dy: -3,
          }),
        ],
      };
    },
    [bars, data, label, format, colour],
  );
  const barAt = (value: number) => bars[firstAbove(data.edges, value, 1, bars.length) - 1];
  return (
    <Chart
      label="Histogram"
      plot={plot}
      onPick={({ x }) => leadToCell(session, data, barAt(x).cell)}
      describe={({ x }) => (
        <>
          <div className="muted">
            {format(barAt(x).from)} to {format(barAt(x).to)}
          </div>
          <strong>{formatCalls(barAt(x).calls)}</strong>
        </>
      )}
    />
  );
}

export function HistogramByRank({ session, data, label, format }: HistogramProps) {
  const { definitions } = useTrace(session);
  const { rows, edges } = data;
  const bins = edges.length - 1;
  const map = useMemo(() => {
    const middle = (bin: number) => (bin in edges ? format((edges[bin] + edges[bin + 1]) / 2) : '');
    return {
      values: data.counts.map((calls) => Math.log1p(calls) || Number.NaN),
      x: { label, cells: bins, format: middle },
      y: rankAxis(definitions, rows),
    };
  }, [data, rows, edges, bins, label, format]);
  return (
    <HeatMap
      {...map}
      label="Histogram by rank"
      format={formatLogOfCalls}
      scale="sqrt"
      describe={(bin, row) =>
        `${nameRanks(definitions, rows[row])}, ${format(edges[bin])} to ${format(edges[bin + 1])}`
      }
      onPick={(bin, row) => leadToCell(session, data, row * bins + bin)}
    />
  );
}

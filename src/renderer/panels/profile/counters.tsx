import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { rangeOfBuckets } from '../../../shared/query/buckets';
import type { CounterMap } from '../../../shared/query/counters/counter-map';
import { shortened } from '../../../shared/scene/scene';
import type { Definitions } from '../../../shared/trace/definitions';
import { Chart } from '../../ui/chart';
import { Swatch } from '../../ui/controls';
import type { Size } from '../../ui/use-size';
import { useTrace } from '../../ui/use-trace';
import { type CounterChartProps, counterPanel } from './counter-panel';
import { leadToBucket } from './leads';
import { bucketAt, bucketEdges, nameRanks, timeAxis } from './parts';

const MOST_LINES = 4;

/** A line for each of a few ranks, or else the extremes and the mean. */
function linesOf(definitions: Definitions, { rows, values, buckets: { count }, least, mean, most }: CounterMap) {
  if (rows.length <= MOST_LINES)
    return rows.map((ranks, row) => ({
      label: nameRanks(definitions, ranks),
      colour: `var(--series-${row + 1})`,
      values: values.subarray(row * count, (row + 1) * count),
    }));
  return [
    { label: 'Highest rank', colour: 'var(--series-2)', values: most },
    { label: 'Mean', colour: 'var(--series-1)', values: mean },
    { label: 'Lowest rank', colour: 'var(--series-3)', values: least },
  ];
}

function CounterLines({ session, map, name, binary, format }: CounterChartProps) {
  const trace = useTrace(session);
  const { buckets, rows, values } = map;
  const lines = useMemo(() => linesOf(trace.definitions, map), [trace, map]);
  const plot = useCallback(
    ({ width, height }: Size): Plot.PlotOptions => {
      const edges = bucketEdges(trace, map.buckets);
      const along = (values: Float32Array) => edges.map(({ bucket }) => values[bucket]);
      const tickCount = Math.max(2, height / 50);
      const highest = Math.max(1, ...map.most.filter(Number.isFinite));
      const ticks = binary ? Plot.numberInterval(2 ** Math.round(Math.log2(highest / tickCount))) : tickCount;
      const label = shortened(name, width / 2) + (lines.length === 1 ? `, ${lines[0].label.toLowerCase()}` : '');
      return {
        marginTop: 24,
        marginBottom: 24,
        marginLeft: 84,
        marginRight: 30,
        x: timeAxis(trace, rangeOfBuckets(map.buckets), width),
        y: { label, labelArrow: 'none', zero: true, nice: true, grid: true, ticks, tickFormat: format },
        marks: [
          map.rows.length > MOST_LINES &&
            Plot.areaY(edges, { x: 'seconds', y1: along(map.least), y2: along(map.most), fill: 'var(--accent-soft)' }),
          lines.map(({ colour, values }) =>
            Plot.line(edges, { x: 'seconds', y: along(values), stroke: colour, strokeWidth: 1.25 }),
          ),
        ].map((mark) => mark || null),
      };
    },
    [trace, map, lines, name, binary, format],
  );
  const nearestRank = (bucket: number, value: number) => {
    const distances = rows.map((_, row) => Math.abs(values[row * buckets.count + bucket] - value));
    return rows[distances.indexOf(Math.min(...distances.filter(Number.isFinite)))]?.[0];
  };
  return (
    <Chart
      label={name}
      plot={plot}
      legend={lines.length > 1 ? lines : []}
      onPick={({ x, y }) => {
        const bucket = bucketAt(trace, buckets, x);
        if (bucket !== null) leadToBucket(session, buckets, bucket, nearestRank(bucket, y));
      }}
      describe={({ x }) => {
        const bucket = bucketAt(trace, buckets, x);
        if (bucket === null) return null;
        return lines.map(({ label, colour, values }) => (
          <div key={label} className="list-line">
            <Swatch colour={colour} />
            {label}
            <span className="spacer" />
            <strong>{Number.isFinite(values[bucket]) ? format(values[bucket]) : 'No samples'}</strong>
          </div>
        ));
      }}
    />
  );
}

export default counterPanel(CounterLines);

import { useMemo } from 'react';
import { rangeOfBuckets } from '../../../shared/query/buckets';
import { shortened } from '../../../shared/scene/scene';
import { HeatMap } from '../../ui/heat-map';
import { useTrace } from '../../ui/use-trace';
import { type CounterChartProps, counterPanel } from './counter-panel';
import { leadToBucket } from './leads';
import { nameRanks, rankAxis, timeScale } from './parts';

const LABEL_WIDTH = 600;

function CounterHeatMap({ session, map: { buckets, rows, values }, name, format }: CounterChartProps) {
  const trace = useTrace(session);
  const x = useMemo(
    () => ({
      label: `${shortened(name, LABEL_WIDTH)} over time`,
      cells: buckets.count,
      ...timeScale(trace, rangeOfBuckets(buckets)),
    }),
    [trace, buckets, name],
  );
  const y = useMemo(() => rankAxis(trace.definitions, rows), [trace, rows]);
  return (
    <HeatMap
      label={name}
      values={values}
      x={x}
      y={y}
      format={format}
      describe={(column, row) => {
        const moment = x.format(trace.secondsAt(buckets.from + (column + 0.5) * buckets.width));
        return `${nameRanks(trace.definitions, rows[row])} at ${moment}${rows[row].length > 1 ? ', the highest' : ''}`;
      }}
      onPick={(column, row) => leadToBucket(session, buckets, column, rows[row][0])}
    />
  );
}

export default counterPanel(CounterHeatMap);

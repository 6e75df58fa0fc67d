import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { maxOf, minOf, sumOf } from '../../../shared/base/lists';
import type { MessageSizes } from '../../../shared/query/communication/message-sizes';
import { formatBytes, formatCount, formatSeconds } from '../../../shared/text/format';
import { Chart } from '../../ui/chart';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import type { Size } from '../../ui/use-size';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToMessage } from '../profile/leads';
import { needingEvents, roundValues } from '../profile/parts';
import { measureColumn, measures, NO_MESSAGES, useMessageScope } from './measures';

/** Where empty messages lie on the logarithmic axis. */
const EMPTY_BYTES = 0.5;

interface Dot {
  row: number;
  bytes: number;
  seconds: number;
  messages: number;
}

function extentOf(values: number[], margin: number): [number, number] {
  return [minOf(values) / margin, maxOf(values) * margin];
}

function Scatter({ session, points }: PanelProps & Pick<MessageSizes, 'points'>) {
  const tick = useTrace(session).seconds(1);
  const plot = useCallback(
    ({ width, height }: Size): Plot.PlotOptions => {
      const dots = Array.from(points.messages, (messages, row): Dot => {
        const [bytes, seconds] = [measures['Mean size'].of(points, row), measures['Mean time'].of(points, row)];
        return { row, messages, bytes: bytes || EMPTY_BYTES, seconds: seconds || tick / 2 };
      });
      const sizes = extentOf(
        dots.map((dot) => dot.bytes),
        2.5,
      );
      const times = extentOf(
        dots.map((dot) => dot.seconds),
        1.6,
      );
      const stride = Math.ceil(Math.log2(sizes[1] / sizes[0]) / Math.max(1, (width - 100) / 60));
      const powers = Array.from({ length: 56 / stride }, (_, step) => 2 ** (step * stride));
      const sizeTicks = [EMPTY_BYTES, ...powers.slice(sizes[0] <= EMPTY_BYTES ? 1 : 0)].filter(
        (bytes) => bytes >= sizes[0] && bytes <= sizes[1],
      );
      const timeTicks = roundValues(...times, (height - 58) / 20);
      const formatSize = (bytes: number) => formatBytes(bytes === EMPTY_BYTES ? 0 : bytes);
      const title = ({ messages, bytes, row }: Dot) =>
        `${formatCount(messages, 'message')} of about ${formatSize(bytes)}\nin about ${formatSeconds(measures['Mean time'].of(points, row))}`;
      return {
        marginTop: 24,
        marginRight: 30,
        x: { type: 'log', domain: sizes },
        y: { type: 'log', domain: times },
        r: { range: [1.5, 7] },
        marks: [
          Plot.axisX(sizeTicks, { text: formatSize, label: 'Size', labelArrow: 'none' }),
          Plot.axisY(timeTicks, { text: formatSeconds, label: 'From send to receive', labelArrow: 'none' }),
          Plot.gridY(timeTicks),

          Plot.dot(dots, {
            x: 'bytes',
            y: 'seconds',
            r: 'messages',
            fill: 'var(--series-1)',
            fillOpacity: 0.55,
            title,
            tip: true,
          }),
        ],
      };
    },
    [points, tick],
  );
  if (points.length === 0)
    return (
      <Empty>
        None of these messages has a transfer time: their receives are missing from the trace, or are recorded before
        their sends.
      </Empty>
    );
  return (
    <Chart<Dot>
      label="Message sizes"
      plot={plot}
      onPick={(_, dot) => dot && leadToMessage(session, points.location[dot.row], points.send[dot.row])}
    />
  );
}

function Classes({ session, classes }: PanelProps & Pick<MessageSizes, 'classes'>) {
  const table = useMemo(() => {
    const leastOf = (row: number) => Math.floor(2 ** (classes.cell[row] - 1));
    const columns: Column<number>[] = [
      {
        title: 'Size from',
        value: leastOf,
        unit: 'bytes',
        hint: 'The row counts messages from this size up to twice this size',
      },
      { ...measureColumn(classes, 'Messages'), bar: true },
      ...(['Volume', 'Mean time', 'Rate', 'Least time', 'Most time'] as const).map((name) =>
        measureColumn(classes, name),
      ),
    ];
    return { rows: [...classes.cell.keys()], columns, rowKey: (row: number) => classes.cell[row] };
  }, [classes]);
  const [messages, timed] = [sumOf(classes.messages), sumOf(classes.timed)];
  const note = [
    formatCount(messages, 'message'),
    formatBytes(sumOf(classes.bytes)),
    ...(timed < messages ? [`${formatCount(messages - timed, 'has', 'have')} no transfer time`] : []),
  ].join(' · ');
  return (
    <DataTable
      {...table}
      label="Message sizes"
      empty={NO_MESSAGES}
      onRowClick={(row) => leadToMessage(session, classes.location[row], classes.send[row])}
    >
      <span className="muted">{note}</span>
    </DataTable>
  );
}

export default needingEvents(function Sizes({ session }) {
  return (
    <Answered answer={useQuery(session, 'messageSizes', useMessageScope(session))}>
      {({ classes, points }) =>
        classes.length === 0 ? (
          <Empty>{NO_MESSAGES}</Empty>
        ) : (
          <div className="split">
            <Scatter session={session} points={points} />
            <Classes session={session} classes={classes} />
          </div>
        )
      }
    </Answered>
  );
});

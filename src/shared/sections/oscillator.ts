import type { Oscillation } from '../models/oscillator/oscillator';
import { FRAMES, type Recording } from '../models/oscillator/recording';
import { type Report, table, text } from '../report/report';
import type { Column } from '../report/table';
import { formatCount, formatNumber, formatSeconds } from '../text/format';

const STEPS = 8;
const frames = Array.from({ length: STEPS + 1 }, (_, step) => (step * FRAMES) / STEPS);
const radians = (angle: number) => `${angle.toFixed(4)} rad`;

function phaseTable({ series }: Recording) {
  const column = (title: string, values: ArrayLike<number>, format: (value: number) => string): Column<number> => ({
    title,
    unit: 'number',
    value: (frame) => values[frame],
    text: (frame) => format(values[frame]),
  });
  const plain = (value: number) => value.toFixed(4);
  const columns = [
    column('Time', series.seconds, formatSeconds),
    column('Order', series.order, plain),
    column('Entropy', series.entropy, plain),
    column('Gradient', series.gradient, radians),
    column('Mean difference', series.meanDifference, radians),
    column('Largest difference', series.largestDifference, radians),
  ];
  return table({ label: 'Phases', rows: frames, columns, empty: '' });
}

/** What `oscillate` prints. */
export function oscillatorReport(model: Oscillation, measured: Recording | null): Report {
  const { ranks, period, coupling, finalGap, restingGap } = model;
  const size = `The model has ${formatCount(ranks, 'oscillator')}, a period of ${formatSeconds(period)}`;
  return [
    {
      blocks: [
        text(`${size} and a coupling of ${formatNumber(coupling)} per second.`),
        finalGap !== null && text(`At the end, the phases of partners differ by ${radians(finalGap)}.`),
        text(`Once the model has settled, they would differ by ${radians(restingGap)}.`),
      ],
    },
    { title: 'Model', blocks: [phaseTable(model)] },
    { title: 'Measured', blocks: [measured && phaseTable(measured)] },
  ];
}

import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { describeDifference } from '../../../shared/simulation/replay/wording';
import { formatSeconds } from '../../../shared/text/format';
import { attempt } from '../../store/app-store';
import { Chart } from '../../ui/chart';
import { Answered } from '../../ui/empty';
import { useAnswer } from '../../ui/use-query';
import { secondsAxis } from '../waves/parts';

/** One value of a parameter, and its run. */
export interface Variant {
  value: number;
  text: string;
  measure(signal: AbortSignal): Promise<{ seconds: number; measuredSeconds?: number }>;
  open(): Promise<void>;
}

type Point = Variant & Awaited<ReturnType<Variant['measure']>>;

const SIMULATED = { label: 'Simulated', colour: 'var(--series-1)' };
const MEASURED = { label: 'Measured', colour: 'var(--muted)' };

function Points({ label, points }: { label: string; points: Point[] }) {
  const measured = points[0].measuredSeconds;
  const plot = useCallback((): Plot.PlotOptions => {
    const title = ({ text, seconds }: Point) =>
      `${text}: ${formatSeconds(seconds)}, ${describeDifference(seconds, measured ?? points[0].seconds)}\nClick to open this run`;
    // Over several orders of magnitude, even steps keep the values apart.
    const spread = points[points.length - 1].value / (points.find(({ value }) => value > 0)?.value ?? 1);
    const texts = new Map(points.map(({ value, text }) => [value, text]));
    return {
      x: {
        label,
        labelArrow: 'none',
        type: spread > 50 ? 'point' : 'linear',
        ticks: [...texts.keys()],
        tickFormat: (value) => texts.get(value),
        inset: 12,
      },
      y: { ...secondsAxis('Runtime'), nice: true, ticks: 4 },
      marks: [
        Plot.ruleY(measured === undefined ? [] : [measured], { stroke: MEASURED.colour, strokeDasharray: '4 3' }),
        Plot.line(points, { x: 'value', y: 'seconds', stroke: SIMULATED.colour }),
        Plot.dot(points, { x: 'value', y: 'seconds', fill: SIMULATED.colour, r: 4, title, tip: true }),
      ],
    };
  }, [label, points, measured]);
  return (
    <Chart<Point>
      label={`Runtime against ${label.toLowerCase()}`}
      plot={plot}
      legend={measured === undefined ? [SIMULATED] : [SIMULATED, MEASURED]}
      onPick={(_, point) => point && attempt(point.open)}
    />
  );
}

/** The runtime of each variant. They are run again when `identity` changes, and not before it is there. */
export function Curve({ label, variants, identity }: { label: string; variants: Variant[]; identity: unknown }) {
  const key = identity ? JSON.stringify([label, variants, identity]) : null;
  const answer = useAnswer(key, async (signal) => {
    const points: Point[] = [];
    // One at a time, which leaves the engine a thread for the other panels.
    for (const variant of variants) {
      signal.throwIfAborted();
      points.push({ ...variant, ...(await variant.measure(signal)) });
    }
    return { label, points: points.sort((a, b) => a.value - b.value) };
  });
  return (
    <Answered answer={{ ...answer, loading: answer.loading || !key }}>{(curve) => <Points {...curve} />}</Answered>
  );
}

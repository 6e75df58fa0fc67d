import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { formatSeconds } from '../../../shared/text/format';
import type { Definitions } from '../../../shared/trace/definitions';
import { rankNumber } from '../../../shared/trace/rank-numbers';
import { Chart } from '../../ui/chart';

export function ClockOffsets({ definitions, seconds }: { definitions: Definitions; seconds: number[] }) {
  const plot = useCallback(
    (): Plot.PlotOptions => ({
      x: {
        label: 'Rank',
        domain: [-0.5, seconds.length - 0.5],
        ticks: Math.min(5, seconds.length - 1),
        tickFormat: (rank: number) => (Number.isInteger(rank) ? String(rankNumber(definitions, rank)) : ''),
      },
      y: { label: 'Mean time added', ticks: 3, tickFormat: formatSeconds, grid: true, zero: true },
      marks: [
        // Each rank's step needs a point at both of its edges.
        Plot.areaY([...seconds, seconds[seconds.length - 1]], {
          x: (_: number, rank: number) => rank - 0.5,
          y: (offset: number) => offset,
          curve: 'step-after',
          fill: 'var(--series-1)',
        }),
      ],
    }),
    [definitions, seconds],
  );
  return (
    <div className="clock-offsets">
      <Chart label="Clock offsets" plot={plot} />
    </div>
  );
}

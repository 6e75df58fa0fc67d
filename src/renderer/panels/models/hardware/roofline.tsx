import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { clamp } from '../../../../shared/base/numbers';
import { formatRate, orMissing } from '../../../../shared/models/format-value';
import type { Ceiling } from '../../../../shared/models/hardware/figures';
import { describeCeiling, type Roof } from '../../../../shared/models/hardware/roofline';
import { withoutColumns } from '../../../../shared/report/table';
import { type RooflinePoint, rooflineTable } from '../../../../shared/sections/hardware';
import { formatNumber, formatSeconds } from '../../../../shared/text/format';
import { Chart } from '../../../ui/chart';
import { DataTable } from '../../../ui/data-table';
import { Answered } from '../../../ui/empty';
import { usePanelState } from '../../../ui/use-panel-state';
import { useQuery } from '../../../ui/use-query';
import type { PanelProps } from '../../panel';
import { axis, Notes, seriesColour } from '../parts/parts';
import { HardwareButton, NeedsCounters, useHardware } from './use-hardware';

const MOST_PLOTTED = 200;
const LABELLED = 4;
const flopRate = (rate: number) => formatRate(rate, 'flop');

/** The first two colours are those of the functions. */
const ceilingColour = (index: number) => seriesColour(2 + (index % 4));

export default function Roofline({ session }: PanelProps) {
  const answer = useQuery(session, 'roofline', useHardware());
  const [picked, setPicked] = usePanelState<string | undefined>('function', undefined);
  return (
    <Answered answer={answer}>
      {({ unavailable, roof, regions, notes }) =>
        unavailable ? (
          <NeedsCounters>{unavailable}</NeedsCounters>
        ) : (
          <>
            <div className="split">
              <DataTable {...withoutColumns(rooflineTable(regions), 'Roof')} onRowClick={({ name }) => setPicked(name)}>
                <HardwareButton />
              </DataTable>
              {regions.some(({ intensity }) => intensity) && (
                <RoofChart roof={roof} regions={regions} picked={picked} />
              )}
            </div>
            <Notes warnings={notes} />
          </>
        )
      }
    </Answered>
  );
}

function RoofChart({ roof, regions, picked }: { roof: Roof; regions: RooflinePoint[]; picked?: string }) {
  const plot = useCallback((): Plot.PlotOptions => {
    const points = regions.filter(
      ({ name, intensity }, index) => intensity && (index < MOST_PLOTTED || name === picked),
    );
    const intensities = [...points.map(({ intensity }) => intensity), roof.ridge].filter((value) => value !== null);
    const [from, to] = [Math.min(...intensities) / 4, Math.max(...intensities) * 4];
    const highest = (kind: Ceiling['kind']) =>
      Math.max(0, ...roof.ceilings.filter((ceiling) => ceiling.kind === kind).map(({ rate }) => rate)) || Infinity;
    // Each ceiling ends where it meets the highest of the other kind.
    const lines = roof.ceilings.map(({ kind, rate }, index) => {
      const [x1, x2] =
        kind === 'flops'
          ? [clamp(rate / highest('bandwidth'), from, to), to]
          : [from, clamp(highest('flops') / rate, from, to)];
      const [y1, y2] = kind === 'flops' ? [rate, rate] : [x1 * rate, x2 * rate];
      return { x1, x2, y1, y2, colour: ceilingColour(index) };
    });
    const place = { x: 'intensity', y: 'flopsPerSecond' };
    return {
      marginLeft: 80,
      marginTop: 4,
      insetTop: 6,
      color: { type: 'identity' },
      x: {
        ...axis('Flops for each byte of memory traffic'),
        type: 'log',
        domain: [from, to],
        ticks: 5,
        tickFormat: formatNumber,
      },
      y: { ...axis(null), type: 'log', ticks: 3, tickFormat: flopRate },
      r: { range: [0, 9] },
      marks: [
        Plot.link(lines, { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2', stroke: 'colour', strokeWidth: 1.5 }),
        Plot.dot(points, {
          ...place,
          r: ({ seconds }) => Math.max(seconds, regions[0].seconds / 16),
          fill: ({ name }) => `var(--series-${name === picked ? 2 : 1})`,
          fillOpacity: 0.8,
          tip: true,
          title: ({ name, seconds, flopsPerSecond, attainable }: RooflinePoint) =>
            `${name}\n${formatSeconds(seconds)} at ${flopRate(flopsPerSecond)}\nRoof: ${orMissing(attainable, flopRate)}`,
        }),
        Plot.text(
          points.filter(({ name }, index) => index < LABELLED || name === picked),
          {
            ...place,
            text: ({ name }) => name.slice(0, 24),
            dx: 12,
            textAnchor: 'start',
          },
        ),
      ],
    };
  }, [roof, regions, picked]);
  const legend = roof.ceilings.map((ceiling, index) => ({
    label: describeCeiling(ceiling),
    colour: ceilingColour(index),
  }));
  return <Chart label="Roofline" plot={plot} legend={legend} />;
}

import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { slotUseLabels } from '../../../../shared/models/hardware/top-down';
import { knownSlotUses, type SlotRow, topDownTable } from '../../../../shared/sections/hardware';
import { formatShare } from '../../../../shared/text/format';
import { Chart } from '../../../ui/chart';
import { DataTable } from '../../../ui/data-table';
import { Answered } from '../../../ui/empty';
import { useQuery } from '../../../ui/use-query';
import type { Size } from '../../../ui/use-size';
import type { PanelProps } from '../../panel';
import { axis } from '../parts/parts';
import { HardwareButton, NeedsCounters, useHardware } from './use-hardware';

const ROW_HEIGHT = 20;
const colours = [3, 4, 2, 1, 6].map((series) => `var(--series-${series})`);

export default function TopDown({ session }: PanelProps) {
  const answer = useQuery(session, 'topDown', { processor: useHardware().processor });
  return (
    <Answered answer={answer}>
      {({ unavailable, processor, total, regions }) =>
        unavailable || !total ? (
          <NeedsCounters>{unavailable ?? ''}</NeedsCounters>
        ) : (
          <Shares processor={processor} total={total} regions={regions} />
        )
      }
    </Answered>
  );
}

function Shares({ processor, total, regions }: { processor: string | null; total: SlotRow; regions: SlotRow[] }) {
  const table = useMemo(() => topDownTable(total, regions), [total, regions]);
  const uses = useMemo(() => knownSlotUses(total), [total]);
  const { rows } = table;

  const plot = useCallback(
    ({ height }: Size): Plot.PlotOptions => {
      const shown = rows.slice(0, Math.max(2, Math.floor(height / ROW_HEIGHT) - 1));
      const bars = shown.flatMap((values, row) =>
        uses.map((use, index) => ({ row, use, colour: colours[index], share: values[use] ?? 0 })),
      );
      return {
        marginLeft: 120,
        marginTop: 0,
        x: { ...axis('Pipeline slots'), domain: [0, 1], clamp: true, ticks: 5, tickFormat: formatShare },
        y: { label: null, type: 'band', tickSize: 0, tickFormat: (row: number) => shown[row].name.slice(0, 18) },
        color: { type: 'identity' },
        marks: [
          Plot.barX(bars, {
            y: 'row',
            x: ({ share }) => Math.max(0, share),
            fill: 'colour',
            title: ({ row, use, share }: (typeof bars)[0]) =>
              `${shown[row].name}\n${slotUseLabels[use]}: ${formatShare(share)}`,
          }),
        ],
      };
    },
    [rows, uses],
  );
  return (
    <div className="split">
      <div className="fill model-wide">
        <DataTable {...table}>
          <HardwareButton />
          <span className="muted">Formulas for {processor}</span>
        </DataTable>
      </div>
      <Chart
        label="Top-Down"
        plot={plot}
        legend={uses.map((use, index) => ({ label: slotUseLabels[use], colour: colours[index] }))}
      />
    </div>
  );
}

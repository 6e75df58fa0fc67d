import { useMemo } from 'react';
import { placementOf } from '../../../shared/analysis/waits/placement';
import type { MessageMatrix } from '../../../shared/query/communication/message-matrix';
import { PanelBar, Segmented, Select } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered, Empty } from '../../ui/empty';
import { HeatMap } from '../../ui/heat-map';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToMessage } from '../profile/leads';
import { needingEvents } from '../profile/parts';
import { formatOf, type MeasureName, measureColumn, measures, NO_MESSAGES, useMessageScope } from './measures';

const measureNames = Object.keys(measures) as MeasureName[];

/** As much of a node's name as fits an axis. Host names differ at their ends, before any domain. */
function endOf(label: string): string {
  const [host] = label.split(/[.–]/);
  return host.length > 6 ? `…${host.slice(-4)}` : host;
}

interface MatrixProps extends PanelProps {
  matrix: MessageMatrix;
  measure: MeasureName;
}

function Cells({ session, matrix: { parties, pairs }, measure, noun }: MatrixProps & { noun: string }) {
  const { rankNumber } = useTrace(session);
  const map = useMemo(() => {
    const values = new Float64Array(parties.length ** 2).fill(Number.NaN);
    for (const [row, cell] of pairs.cell.entries()) values[cell] = measures[measure].of(pairs, row);
    const format = (party: number) => {
      const own = parties[party];
      return !own ? '' : noun === 'rank' ? String(rankNumber(own.ranks[0])) : endOf(own.label);
    };
    const axis = (label: string) => ({ label, cells: parties.length, format });
    return { values, x: axis(`Receiving ${noun}`), y: axis(`Sending ${noun}`) };
  }, [parties, pairs, measure, noun, rankNumber]);
  return (
    <HeatMap
      {...map}
      label="Message matrix"
      format={formatOf(measure)}
      scale="sqrt"
      describe={(column, row) => `From ${parties[row].label} to ${parties[column].label}`}
      onPick={(column, row) => {
        const pair = pairs.cell.indexOf(row * parties.length + column);
        if (pair >= 0) leadToMessage(session, pairs.location[pair], pairs.send[pair]);
      }}
    />
  );
}

function Pairs({ session, matrix: { parties, pairs }, measure }: MatrixProps) {
  const table = useMemo(() => {
    const columns: Column<number>[] = [
      { title: 'From', value: (row) => parties[Math.floor(pairs.cell[row] / parties.length)].label, width: 84 },
      { title: 'To', value: (row) => parties[pairs.cell[row] % parties.length].label, width: 84 },
      { ...measureColumn(pairs, measure), bar: true },
      ...measureNames.filter((name) => name !== measure).map((name) => measureColumn(pairs, name)),
    ];
    return {
      rows: [...pairs.cell.keys()],
      columns,
      rowKey: (row: number) => pairs.cell[row],
      sortBy: columns[2].title,
    };
  }, [parties, pairs, measure]);
  return (
    <DataTable
      {...table}
      label="Message pairs"
      empty={NO_MESSAGES}
      onRowClick={(row) => leadToMessage(session, pairs.location[row], pairs.send[row])}
    />
  );
}

export default needingEvents(function Matrix({ session }) {
  const { definitions } = useTrace(session);
  const hasNodes = useMemo(() => new Set(placementOf(definitions)?.nodes).size > 1, [definitions]);
  const [by, setBy] = usePanelState<'rank' | 'node'>('by', 'rank');
  const [measure, setMeasure] = usePanelState<MeasureName>('measure', 'Volume');
  const [form, setForm] = usePanelState<'map' | 'table'>('form', 'map');
  const answer = useQuery(session, 'messageMatrix', { ...useMessageScope(session), by });
  return (
    <>
      <PanelBar>
        <Select<MeasureName>
          label="Show"
          value={measure}
          options={measureNames.map((name) => [name, name])}
          onChange={setMeasure}
        />
        {hasNodes && (
          <Segmented<typeof by>
            label="Between"
            value={by}
            options={[
              ['rank', 'Ranks'],
              ['node', 'Nodes'],
            ]}
            onChange={setBy}
          />
        )}
        <Segmented<typeof form>
          label="Form"
          value={form}
          options={[
            ['map', 'Map'],
            ['table', 'Table'],
          ]}
          onChange={setForm}
        />
      </PanelBar>
      <Answered answer={answer}>
        {(matrix) => {
          if (matrix.pairs.length === 0) return <Empty>{NO_MESSAGES}</Empty>;
          if (form === 'table') return <Pairs session={session} matrix={matrix} measure={measure} />;
          return <Cells session={session} matrix={matrix} measure={measure} noun={by} />;
        }}
      </Answered>
    </>
  );
});

import { useMemo } from 'react';
import { type SummaryKey, type SummaryRow, summaryName } from '../../../shared/query/profile/function-summary';
import { amountColumns, callsColumn } from '../../../shared/sections/profile';
import { formatNumber } from '../../../shared/text/format';
import { groupOf } from '../../../shared/view/palette';
import { Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToLongestCall } from './leads';
import { FileName, NOTHING_RAN, useProfileScope } from './parts';
import { metricColumn, useMetric } from './use-metric';

const titles: Record<SummaryKey, string> = { function: 'Function', group: 'Group', file: 'File' };
const keyOf = (row: SummaryRow) => row.key;

export default function Functions({ session }: PanelProps) {
  const { regions } = useTrace(session).definitions;
  const palette = usePalette(session);
  const scope = useProfileScope(session);
  const [by, setBy] = usePanelState<SummaryKey>('by', 'function');
  const [{ metric, unit }, metricControl] = useMetric(session);
  const answer = useQuery(session, 'functionSummary', { ...scope, by, metric });
  const hasFiles = useMemo(() => regions.some(({ file }) => file), [regions]);

  const columns = useMemo((): Column<SummaryRow>[] => {
    const colour = ({ region }: SummaryRow) =>
      by === 'group' ? palette.group(groupOf(regions[region])) : palette.region(regions[region]);
    const nameOf = (row: SummaryRow) => summaryName(regions[row.region], by);
    const amount = <Row,>(title: string, value: (row: Row) => number | null) => metricColumn(unit, title, value);
    return [
      {
        title: titles[by],
        value: nameOf,
        colour,
        isName: by === 'function',
        render: by === 'file' ? (row) => <FileName path={nameOf(row)} /> : undefined,
      },
      ...amountColumns(answer.data ?? [], amount),
      {
        ...callsColumn,
        render: ({ calls, earlierCalls }: SummaryRow) =>
          formatNumber(calls) + (earlierCalls > 0 ? ` + ${formatNumber(earlierCalls)}` : ''),
        hint: 'The calls that began in the range and, after a plus sign, those that began earlier and run into it',
      },
      {
        ...amount('Per call', (row: SummaryRow) => row.perCall),
        hint: 'The inclusive value in the range, divided by all the calls that are shown',
      },
    ];
  }, [answer.data, by, unit, palette, regions]);

  return (
    <Answered answer={answer}>
      {(rows) => (
        <DataTable
          label="Functions"
          rows={rows}
          columns={columns}
          rowKey={keyOf}
          sortBy="Exclusive"
          empty={NOTHING_RAN}
          onRowClick={({ region }) => leadToLongestCall(session, { ...scope, region })}
        >
          <Segmented<SummaryKey>
            label="Sum by"
            value={by}
            options={(Object.entries(titles) as [SummaryKey, string][]).filter(([key]) => key !== 'file' || hasFiles)}
            onChange={setBy}
          />
          {metricControl}
        </DataTable>
      )}
    </Answered>
  );
}

import { useMemo } from 'react';
import { type SummaryKey, type SummaryRow, summaryName } from '../../../shared/query/profile/function-summary';
import { groupOf } from '../../../shared/view/palette';
import { Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToLongestCall } from './leads';
import { FileName, NOTHING_RAN, useProfileScope } from './parts';
import { useChoice } from './use-choice';
import { metricColumn, useMetric } from './use-metric';

const titles: Record<SummaryKey, string> = { function: 'Function', group: 'Group', file: 'File' };
const keyOf = (row: SummaryRow) => row.key;

export default function Functions({ session }: PanelProps) {
  const { regions } = useTrace(session).definitions;
  const palette = usePalette(session);
  const scope = useProfileScope(session);
  const [by, setBy] = useChoice<SummaryKey>(session, 'functions by', 'function');
  const [{ metric, unit }, metricControl] = useMetric(session);
  const answer = useQuery(session, 'functionSummary', { ...scope, by, metric });
  const hasFiles = useMemo(() => regions.some(({ file }) => file), [regions]);

  const columns = useMemo((): Column<SummaryRow>[] => {
    const total = answer.data?.reduce((sum, row) => sum + row.exclusive, 0);
    const colour = ({ region }: SummaryRow) =>
      by === 'group' ? palette.group(groupOf(regions[region])) : palette.region(regions[region]);
    const nameOf = (row: SummaryRow) => summaryName(regions[row.region], by);
    const amount = (title: string, value: (row: SummaryRow) => number | null) => metricColumn(unit, title, value);
    return [
      {
        title: titles[by],
        value: nameOf,
        colour,
        render: by === 'file' ? (row) => <FileName path={nameOf(row)} /> : undefined,
      },
      { ...amount('Exclusive', (row) => row.exclusive), bar: true, hint: 'Without what it calls, summed over ranks' },
      { title: 'Share', value: (row) => (total ? row.exclusive / total : null), unit: 'share', width: 92 },
      { ...amount('Inclusive', (row) => row.inclusive), bar: true, hint: 'With what it calls, summed over ranks' },
      { title: 'Calls', value: (row) => row.calls, unit: 'number', width: 96, hint: 'Those that began in the range' },
      {
        ...amount('Per call', (row) => (row.calls > 0 ? row.inclusive / row.calls : null)),
        hint: 'Inclusive, divided by the calls',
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

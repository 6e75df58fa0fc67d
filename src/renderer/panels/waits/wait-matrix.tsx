import type { Grouping } from '../../../shared/query/waits/wait-matrix';
import { formatSeconds } from '../../../shared/text/format';
import { Facts, PanelBar, Section, Select, TextField } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { HeatMap } from '../../ui/heat-map';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useSpan } from '../../ui/use-span';
import type { PanelProps } from '../panel';

const groupings: [Grouping['by'], string][] = [
  ['rank', 'Rank'],
  ['node', 'Node'],
  ['machine', 'Machine'],
  ['lists', 'Own groups'],
];

export default function WaitMatrix({ session }: PanelProps) {
  const [scope, spanSwitch] = useSpan(session);
  const [by, setBy] = usePanelState<Grouping['by']>('by', 'rank');
  const [lists, setLists] = usePanelState('lists', '');
  const answer = useQuery(session, 'waitMatrix', { ...scope, ...(by === 'lists' ? { by, lists } : { by }) });
  const noun = by === 'lists' ? 'group' : by;
  return (
    <>
      <PanelBar>
        {spanSwitch}
        <Select<typeof by> label="By" value={by} options={groupings} onChange={setBy} />
        {by === 'lists' && <TextField label="Ranks" value={lists} placeholder="0-3 | 4-7" onChange={setLists} />}
      </PanelBar>
      <Answered answer={answer}>
        {({ labels, seconds, within, between }) => {
          if (within + between === 0) return <Empty>Nothing waited here.</Empty>;
          const axis = (label: string) => ({
            label,
            cells: labels.length,
            format: (cell: number) => labels[cell] ?? '',
          });
          return (
            <>
              <Section>
                <Facts
                  facts={{ [`Within a ${noun}`]: formatSeconds(within), [`Between ${noun}s`]: formatSeconds(between) }}
                />
              </Section>
              <HeatMap
                label="Wait matrix"
                values={seconds.map((value) => value || Number.NaN)}
                x={axis(`Waited for (${noun})`)}
                y={axis(`Waiting ${noun}`)}
                format={formatSeconds}
                scale="sqrt"
                describe={(column, row) => `${labels[row]} waited for ${labels[column]}`}
              />
            </>
          );
        }}
      </Answered>
    </>
  );
}

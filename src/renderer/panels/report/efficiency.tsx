import { useState } from 'react';
import { describeEfficiencyScope, efficiencyTable } from '../../../shared/sections/efficiency';
import { PanelBar, Section, Segmented } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { PlainTable } from '../../ui/report-view';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { useReplay } from './use-replay';

const spans = [
  ['run', 'Whole run'],
  ['visible', 'In view'],
] as const;

export default function Efficiency({ session }: PanelProps) {
  const [span, setSpan] = useState<(typeof spans)[number][0]>('run');
  const scope = useScope(session);
  const { secondsAt } = useTrace(session);
  const answer = useQuery(session, 'efficiency', span === 'run' ? { ranks: scope.ranks } : scope);
  const { data } = answer;
  const isWholeRun = span === 'run' && !scope.ranks;
  const { mayReplay, offer } = useReplay(session);
  const replayed = useQuery(session, 'replayedEfficiency', isWholeRun && mayReplay ? {} : null);
  const noReplay = isWholeRun
    ? (replayed.error ?? (offer ? 'Needs a replay' : 'Replaying…'))
    : 'Only for the whole run and all ranks';
  return (
    <>
      <PanelBar>
        <Segmented label="Time span" value={span} options={spans} onChange={(chosen) => setSpan(chosen)} />
        {data && !data.unavailable && (
          <span className="muted">{describeEfficiencyScope(data, secondsAt(data.range.from))}</span>
        )}
        {isWholeRun && offer}
      </PanelBar>
      <Answered answer={answer}>
        {(efficiency) =>
          efficiency.unavailable ? (
            <Empty title="Efficiency is not available">{efficiency.unavailable}</Empty>
          ) : (
            <div className="scroll">
              <Section>
                <PlainTable {...efficiencyTable({ ...efficiency, noReplay, ...replayed.data })} />
              </Section>
            </div>
          )
        }
      </Answered>
    </>
  );
}

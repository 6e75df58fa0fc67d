import { describeEfficiencyScope, efficiencyTable } from '../../../shared/sections/efficiency';
import { PanelBar, Section, Segmented } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { PlainTable } from '../../ui/report-view';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useReplay } from '../../ui/use-replay';
import { useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';

type Span = 'rated' | 'whole' | 'visible';

const WHOLE_TRACE = { from: Number.MIN_SAFE_INTEGER, to: Number.MAX_SAFE_INTEGER };

export default function Efficiency({ session }: PanelProps) {
  const [span, setSpan] = usePanelState<Span>('span', 'rated', ['rated', 'whole', 'visible']);
  const scope = useScope(session);
  const { secondsAt } = useTrace(session);
  const range = { rated: undefined, whole: WHOLE_TRACE, visible: scope.range }[span];
  const answer = useQuery(session, 'efficiency', { range, ranks: scope.ranks });
  const spans: [Span, string][] = [
    ['rated', answer.data?.ratesWholeTrace ? 'Whole trace' : 'Main part'],
    ...(answer.data?.ratesWholeTrace ? [] : [['whole', 'Whole trace'] as [Span, string]]),
    ['visible', 'In view'],
  ];
  const { data } = answer;
  const isRatedRun = span === 'rated' && !scope.ranks;
  const { mayReplay, isHeldBack, offer, refusal } = useReplay(session);
  const replayed = useQuery(session, 'replayedEfficiency', isRatedRun && mayReplay ? {} : null);
  const noReplay = isRatedRun
    ? (replayed.error ?? (isHeldBack ? 'Needs a replay' : 'Replaying…'))
    : `Only for the ${spans[0][1].toLowerCase()} and all ranks`;
  return (
    <>
      <PanelBar>
        <Segmented label="Time span" value={span} options={spans} onChange={(chosen) => setSpan(chosen)} />
        {data && !data.unavailable && (
          <span className="muted">{describeEfficiencyScope(data, secondsAt(data.range.from))}</span>
        )}
        {isRatedRun && offer}
      </PanelBar>
      <Answered answer={answer}>
        {(efficiency) =>
          efficiency.unavailable ? (
            <Empty title="Efficiency is not available">{efficiency.unavailable}</Empty>
          ) : (
            <div className="scroll">
              <Section>
                <PlainTable {...efficiencyTable({ ...efficiency, noReplay, ...replayed.data })} />
                {isRatedRun && refusal && <p className="muted">{refusal}</p>}
              </Section>
            </div>
          )
        }
      </Answered>
    </>
  );
}

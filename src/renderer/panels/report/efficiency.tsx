import { useState } from 'react';
import { efficiencyTree } from '../../../shared/analysis/efficiency/efficiency-tree';
import { formatCount, formatSeconds, formatShare } from '../../../shared/text/format';
import { PanelBar, Segmented } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { useReplay } from './use-replay';
import './report.css';

const spans = [
  ['run', 'Whole run'],
  ['visible', 'In view'],
] as const;

/** POP's own bar for a factor that is worth working on. */
const ACCEPTABLE = 0.8;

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
          <span className="muted">
            {formatSeconds(data.seconds)} from {formatSeconds(secondsAt(data.range.from))}, on{' '}
            {formatCount(data.threads, data.hybrid ? 'thread' : 'rank')}
          </span>
        )}
        {isWholeRun && offer}
      </PanelBar>
      <Answered answer={answer}>
        {(efficiency) =>
          efficiency.unavailable ? (
            <Empty title="Efficiency is not available">{efficiency.unavailable}</Empty>
          ) : (
            <div className="scroll">
              <table className="efficiency" aria-label="Efficiency">
                <tbody>
                  {efficiencyTree({ ...efficiency, noReplay, ...replayed.data }).map(
                    ({ label, depth, value, meaning }) => (
                      <tr key={label} data-depth={depth}>
                        <th scope="row" style={{ paddingLeft: 12 + 14 * depth }}>
                          {label}
                        </th>
                        <td className={value === null ? 'faint' : ''}>{value === null ? 'n/a' : formatShare(value)}</td>
                        <td>
                          {value !== null && (
                            <div className="gauge" data-low={value < ACCEPTABLE}>
                              <i style={{ width: `${value * 100}%` }} />
                            </div>
                          )}
                        </td>
                        <td className="muted">{meaning}</td>
                      </tr>
                    ),
                  )}
                </tbody>
              </table>
            </div>
          )
        }
      </Answered>
    </>
  );
}

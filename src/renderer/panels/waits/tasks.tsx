import type { Evidence } from '../../../shared/analysis/tasks/task-problems';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import { Button, Facts, Section } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import type { PanelProps } from '../panel';

const titles = { tooFine: 'Too fine', tooCoarse: 'Too coarse', creationBottleneck: 'Creation bottleneck' };

export default function Tasks({ session }: PanelProps) {
  const answer = useQuery(session, 'taskRegions', {});
  const show = ({ location, from, to }: Evidence) => session.reveal({ location, range: { from, to } });
  return (
    <Answered answer={answer}>
      {({ unavailable, regions }) =>
        unavailable ? (
          <Empty title="No tasks">{unavailable}</Empty>
        ) : (
          <div className="scroll">
            {regions.map((region) => (
              <Section
                key={region.region}
                title={region.problems.map(({ kind }) => titles[kind]).join(', ') || 'No problem'}
                action={<Button onClick={() => show(region.problems[0] ?? region.longest)}>Show</Button>}
              >
                {region.problems.length === 0 && (
                  <p>The tasks of {region.name} have a good size, and are created fast enough for their threads.</p>
                )}
                {region.problems.map(({ kind, sentence }) => (
                  <p key={kind}>{sentence}</p>
                ))}
                <Facts
                  facts={{
                    Tasks: `${formatNumber(region.tasks)} on ${formatCount(region.threads, 'thread')}`,
                    'Median task': formatSeconds(region.medianSeconds),
                    'Longest task': formatSeconds(region.longestSeconds),
                    'Median overhead': formatSeconds(region.medianOverhead),
                    'Idle for new tasks': formatSeconds(region.starvedSeconds),
                    'Idle for last tasks': formatSeconds(region.drainedSeconds),
                  }}
                />
              </Section>
            ))}
          </div>
        )
      }
    </Answered>
  );
}

import { useStore } from 'zustand';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { Button, Facts, Section } from '../../ui/controls';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';

/** The task instance that the selected call belongs to. */
export default function TaskDetails({ session }: PanelProps) {
  const { definitions, locationName, seconds } = useTrace(session);
  const selection = useStore(session.store, (state) => state.selection);
  const asks = selection?.kind === 'call' && definitions.regions.some(({ role }) => role === 'task');
  const task = useQuery(session, 'taskAt', asks ? { location: selection.location, time: selection.time } : null).data;
  if (!task) return null;
  const { created, runs } = task;
  const trace = () => {
    const creation = created
      ? [{ location: created.location, from: created.time, to: created.time, label: 'created' }]
      : [];
    const stretches = [...creation, ...runs];
    session.store.setState({ trail: { label: `Task ${task.number}`, stretches, current: creation.length } });
    session.reveal({ location: runs[0].location, range: { from: stretches[0].from, to: runs[runs.length - 1].to } });
  };
  return (
    <Section title={`Task ${task.number}`} action={<Button onClick={trace}>Show its life</Button>}>
      <Facts
        facts={{
          'Created by': created && locationName(created.location),
          Queued: created && formatSeconds(seconds(runs[0].from - created.time)),
          Ran: `${formatSeconds(task.runningSeconds)} in ${formatCount(runs.length, 'piece')}`,
          Overhead: formatSeconds(task.overheadSeconds),
        }}
      />
    </Section>
  );
}

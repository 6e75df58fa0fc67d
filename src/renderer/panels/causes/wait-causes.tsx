import { useStore } from 'zustand';
import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import { formatSeconds } from '../../../shared/text/format';
import { attempt } from '../../store/app-store';
import { Button, Facts, Section } from '../../ui/controls';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { askWhy } from './trails';

/** For a selected call that waited: what the wait is owed to, and what it led to. */
export default function WaitCauses({ session }: PanelProps) {
  const { locationName } = useTrace(session);
  const selection = useStore(session.store, (state) => state.selection);
  const answer = useQuery(session, 'waitOfCall', selection?.kind === 'call' ? selection : null);
  const found = answer.loading ? null : answer.data;
  const costs = useQuery(
    session,
    'waitCosts',
    found && found.pattern !== 'waitAtFinalize' ? { wait: found.wait } : null,
  );
  if (!found) return null;
  const cause = locationName(found.causeLocation);
  const part = (name: keyof NonNullable<typeof costs.data>, words: string) =>
    costs.data && !costs.loading ? `${formatSeconds(costs.data[name])} ${words}` : null;
  const why = (
    <Button
      primary
      title="Draw the chain of causes (Y)"
      onClick={() => attempt(() => askWhy(session, { wait: found.wait }))}
    >
      Why?
    </Button>
  );
  return (
    <Section title="Cause and effect" action={why}>
      <Facts
        facts={{
          [waitMetrics[found.pattern].label]: `${formatSeconds(found.seconds)} for ${cause}`,
          Direct: part('direct', `from work on ${cause}`),
          Indirect: part('indirect', `from waiting on ${cause}`),
          Propagating: part('propagating', 'passed on'),
          Terminal: part('terminal', 'ended here'),
          'Led to': part('caused', 'of waiting elsewhere'),
        }}
      />
    </Section>
  );
}
